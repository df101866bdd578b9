"""Envelope encryption: each tenant has a data key, which is stored wrapped by the master key. All AES-256-GCM."""

import secrets

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from l10n_runtime.database import Session
from l10n_runtime.keyring import MASTER, Keyring

_NONCE_BYTES = 12


def _encrypt(key: bytes, plaintext: bytes, bound_to: str) -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + AESGCM(key).encrypt(nonce, plaintext, bound_to.encode())


def _decrypt(key: bytes, sealed: bytes, bound_to: str) -> bytes:
    return AESGCM(key).decrypt(sealed[:_NONCE_BYTES], memoryview(sealed)[_NONCE_BYTES:], bound_to.encode())


class Vault:
    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring

    def seal(self, session: Session, plaintext: bytes, label: str) -> bytes:
        """`label` names the row, so that sealed bytes copied to another row do not open."""
        return _encrypt(self._data_key(session), plaintext, label)

    def seal_all(self, session: Session, labelled: list[tuple[bytes, str]]) -> list[bytes]:
        data_key = self._data_key(session)
        return [_encrypt(data_key, plaintext, label) for plaintext, label in labelled]

    def unseal(self, session: Session, sealed: bytes, label: str) -> bytes:
        return _decrypt(self._data_key(session), sealed, label)

    def rewrap(self, session: Session, master_id: str) -> bool:
        """Wraps the tenant's data key with this master key. False if it was so already."""
        changed = session.execute(
            "UPDATE data_keys SET master_key_id = %(id)s, wrapped = %(wrapped)s WHERE master_key_id <> %(id)s",
            {"id": master_id, "wrapped": self._wrap(self._data_key(session), master_id, session.tenant_id)},
        )
        return bool(changed.rowcount)

    def _wrap(self, data_key: bytes, master_id: str, tenant_id: str) -> bytes:
        return _encrypt(self._keyring.secret(MASTER, master_id), data_key, tenant_id)

    def _data_key(self, session: Session) -> bytes:
        # Not cached: a key made in a transaction that then rolls back must never be used again.
        while (row := session.execute("SELECT master_key_id, wrapped FROM data_keys").fetchone()) is None:
            master_id = self._keyring.newest(MASTER)
            wrapped = self._wrap(secrets.token_bytes(32), master_id, session.tenant_id)
            session.execute(
                "INSERT INTO data_keys (master_key_id, wrapped) VALUES (%s, %s) ON CONFLICT DO NOTHING",
                [master_id, wrapped],
            )
        master_id, wrapped = row
        return _decrypt(self._keyring.secret(MASTER, master_id), wrapped, session.tenant_id)
