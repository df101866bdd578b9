"""The two guides to the API: one for programs, and one to browse."""
