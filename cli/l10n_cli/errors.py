class ClientError(Exception):
    """Something that the user can put right. Its message says how, and is shown without a traceback."""
