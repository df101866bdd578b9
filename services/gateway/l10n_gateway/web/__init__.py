"""The web app: one HTML shell, and the files under `static` as they are written."""
