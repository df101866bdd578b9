"""Approved and imported translations, and the search for those that are like a text."""
