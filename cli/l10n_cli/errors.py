from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    FAULTS_FOUND = 1
    FAILED = 2
    TRY_LATER = 3


class ClientError(Exception):
    """Something that the user can put right. Its message says how, and is shown without a traceback."""

    exit_code = Exit.FAILED

    def __init__(self, message: str, code: str = "invalid_input") -> None:
        super().__init__(message)
        self.code = code


class RefusedError(ClientError):
    """The server's refusal of one request. `line` and `column` are in the file that was sent."""

    def __init__(self, message: str, code: str, status: int, line: int = 0, column: int = 0) -> None:
        super().__init__(message, code)
        self.status, self.line, self.column = status, line, column


class ServerUnusableError(ClientError):
    """No other request would fare better, so the whole command stops."""


class ServerUnavailableError(ServerUnusableError):
    exit_code = Exit.TRY_LATER
