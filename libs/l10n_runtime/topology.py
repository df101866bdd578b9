"""Which process holds which key."""

from l10n_runtime.keyring import AUDIT, MASTER, RECEIPTS

ADMIN = "admin"  # Wherever the operator runs `l10n-admin`.

_OTHER_PRIVATE_KEYS = {
    ADMIN: (MASTER,),
    "identity": ("caller", MASTER),
    "catalog": (MASTER,),
    "audit": (AUDIT,),
    "receipts": (RECEIPTS, MASTER),
}


def token_key_of(process: str) -> str:
    return "operator" if process == ADMIN else f"service-{process}"


def private_keys_of(process: str) -> list[str]:
    return [token_key_of(process), *_OTHER_PRIVATE_KEYS.get(process, ())]
