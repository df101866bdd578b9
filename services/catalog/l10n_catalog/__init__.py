"""Workspaces, projects and their locales; the bytes of files, their formats, exports and releases."""
