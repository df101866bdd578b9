"""Who calls whom, and who holds which key. The manifests, their network policies and the secrets follow from this."""

from l10n_runtime.keyring import AUDIT, MASTER, RECEIPTS
from l10n_runtime.settings import SERVICES

ADMIN = "admin"  # Wherever the operator runs `l10n-admin`.

_CALLS = {
    ADMIN: SERVICES,
    "gateway": SERVICES,
    "catalog": ("workflow", "receipts"),
    "ai": ("identity", "workflow"),
}
_OTHER_PRIVATE_KEYS = {
    ADMIN: (MASTER,),
    "identity": ("caller", MASTER),
    "catalog": (MASTER,),
    "audit": (AUDIT,),
    "receipts": (RECEIPTS, MASTER),
}


def callees_of(process: str) -> list[str]:
    return list(_CALLS.get(process, ()))


def callers_of(service: str) -> list[str]:
    return [process for process, callees in _CALLS.items() if service in callees]


def _token_key(process: str) -> str:
    return "operator" if process == ADMIN else f"service-{process}"


def private_keys_of(process: str) -> list[str]:
    return [_token_key(process), *_OTHER_PRIVATE_KEYS.get(process, ())]


def public_keys_of(process: str) -> list[str]:
    """Of those whose tokens it accepts, and of what it signs for good."""
    lasting = [purpose for purpose in private_keys_of(process) if purpose in (AUDIT, RECEIPTS)]
    return ["caller", *map(_token_key, callers_of(process)), *lasting]
