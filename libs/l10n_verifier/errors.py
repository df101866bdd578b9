class VerifierError(Exception):
    """A verification that gave no verdict. It holds a stable code, and nothing that was sent or received."""

    def __init__(self, code: str, retryable: bool) -> None:
        super().__init__(code, retryable)
        self.code, self.retryable = code, retryable

    def __str__(self) -> str:
        return self.code


class RuleError(ValueError):
    """A field breaks a rule of the protocol. The message names both, and never quotes a value."""

    def __init__(self, field: str, rule: str) -> None:
        super().__init__(f"{field} {rule}.")
        self.field = field


def require(holds: object, field: str, rule: str) -> None:
    if not holds:
        raise RuleError(field, rule)
