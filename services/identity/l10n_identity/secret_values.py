"""The secrets in keys, sessions and links. Only their hashes are stored; with 256 random bits, a fast hash will do."""

import hashlib
import secrets
import string

_BASE62 = string.ascii_letters + string.digits


def new_secret() -> str:
    return "".join(secrets.choice(_BASE62) for _ in range(43))


def hash_of(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()
