"""Issues and verifies receipts, and sees the receipts of release gates through to a verdict."""
