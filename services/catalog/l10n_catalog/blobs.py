"""The bytes of files and releases: encrypted, never changed, and found by their hash within the tenant."""

import hashlib

from l10n_runtime.database import Session
from l10n_runtime.encryption import Vault


class Blobs:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def put(self, session: Session, content: bytes) -> str:
        """Returns the SHA-256."""
        sha256 = hashlib.sha256(content).hexdigest()
        if not session.value("SELECT true FROM blobs WHERE sha256 = %s", [sha256]):
            sealed = self._vault.seal(session, content, f"blob {sha256}")
            session.execute(
                "INSERT INTO blobs (sha256, sealed) VALUES (%s, %b) ON CONFLICT DO NOTHING", [sha256, sealed]
            )
        return sha256

    def get(self, session: Session, sha256: str) -> bytes:
        sealed = session.blob("SELECT sealed FROM blobs WHERE sha256 = %s", [sha256])
        if sealed is None:
            raise LookupError("A file or a release names a blob that is not stored")
        return self._vault.unseal(session, sealed, f"blob {sha256}")
