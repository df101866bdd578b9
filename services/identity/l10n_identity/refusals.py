"""What a sign-in or a logout that cannot be verified is told."""

from l10n_runtime import logs
from l10n_runtime.errors import InvalidError, UnauthenticatedError


def sign_in_failed(reason: str) -> UnauthenticatedError:
    """The log has the reason. The reply is the same whatever went wrong."""
    logs.log("sign_in_failed", reason=reason)
    return UnauthenticatedError("unauthenticated", "The sign-in could not be verified. Start it again.")


def invalid_logout_token() -> InvalidError:
    return InvalidError("invalid_logout_token", "The logout token could not be verified.", field="logout_token")
