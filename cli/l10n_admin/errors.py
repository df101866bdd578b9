class AdminError(Exception):
    """Something that the operator can put right. Its message says how, and is shown without a traceback."""
