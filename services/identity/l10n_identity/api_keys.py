"""API keys. Only their hashes are stored; with 256 random bits, a fast hash is enough."""

import hashlib
import secrets
import string

from l10n_runtime.ids import new_id
from l10n_runtime.transaction import Transaction

_BASE62 = string.ascii_letters + string.digits


def key_hash(api_key: str) -> bytes:
    return hashlib.sha256(api_key.encode()).digest()


def issue_key(tx: Transaction, service_account_id: str) -> tuple[str, str]:
    """The new key's id, and the key."""
    key_id, api_key = new_id(), "rak_" + "".join(secrets.choice(_BASE62) for _ in range(43))
    tx.execute(
        "INSERT INTO api_keys (id, principal_id, secret_sha256) VALUES (%s, %s, %s)",
        [key_id, service_account_id, key_hash(api_key)],
    )
    tx.audit("api_key.issue", "api_key", key_id, service_account_id=service_account_id)
    return key_id, api_key
