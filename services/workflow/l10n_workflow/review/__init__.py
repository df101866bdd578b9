"""What a reviewer of many strings needs: finding them, their checks, history and progress, and bulk changes."""
