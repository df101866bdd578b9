"""Who may vouch for a binding. Its purpose decides."""

from l10n_runtime.caller import Caller, CallerKind
from l10n_runtime.errors import ForbiddenError
from l10n_runtime.permissions import Permission, Scope
from l10n_verifier.bindings import Purpose

_REVIEWERS = {
    Purpose.QUALIFIED_HUMAN: (CallerKind.MEMBER, "a signed-in person", Permission.APPROVE),
    Purpose.INDEPENDENT_MODEL: (CallerKind.SERVICE_ACCOUNT, "a service account", Permission.REVIEW),
}


def require_issuer(caller: Caller, purpose: Purpose, where: Scope) -> None:
    if purpose is Purpose.QUALITY:
        caller.require(Permission.RELEASE, where)
        return
    kind, who, permission = _REVIEWERS[purpose]
    if caller.kind is not kind or not caller.can(permission, where):
        detail = f"A {purpose} receipt needs {who} with the permission '{permission}' for the target locale."
        raise ForbiddenError("forbidden", detail)
