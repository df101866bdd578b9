"""A project's terms: how to translate them, which to leave alone, and which never to use."""
