"""The `l10n` command. It knows the server only through its REST API."""
