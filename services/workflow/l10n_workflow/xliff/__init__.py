"""Strings on their way to a translation agency, and back."""
