"""An Idempotency-Key's record is written in the same transaction as the effect, so either both exist or neither."""

import hashlib
from dataclasses import dataclass

from l10n_runtime.database import Database, Session
from l10n_runtime.errors import ConflictError, UnprocessableError


def still_running() -> ConflictError:
    detail = "A request with this Idempotency-Key is still running. Send it again shortly."
    return ConflictError("idempotency_in_progress", detail, headers={"Retry-After": "1"})


@dataclass(frozen=True, slots=True)
class Idempotency:
    key: bytes
    fingerprint: bytes

    @classmethod
    def from_metadata(cls, metadata: bytes, tenant_id: str, principal_id: str) -> "Idempotency":
        """The gateway sends the request's SHA-256, then the client's key."""
        key = hashlib.sha256(f"{tenant_id} {principal_id} ".encode() + metadata[32:]).digest()
        return cls(key, metadata[:32])

    @property
    def _lock_id(self) -> int:
        return int.from_bytes(self.key[:8], signed=True)

    def wait_for_claim(self, session: Session) -> None:
        session.execute("SELECT pg_advisory_xact_lock(%s)", [self._lock_id])

    def claim(self, session: Session) -> bytes | None:
        """The earlier response, or None if this transaction now holds the key."""
        [(busy, fingerprint, response)] = session.execute(
            "SELECT * FROM claim_idempotency_key(%s, %s)", [self.key, self._lock_id]
        )
        if response is None and busy:
            raise still_running()
        if response is not None and fingerprint != self.fingerprint:
            raise _reused()
        return response  # type: ignore[no-any-return]

    def pin(self, session: Session) -> None:
        """Ties the key to its request, and keeps no answer. For a request with no effect, whose twins may all run."""
        session.execute(
            "INSERT INTO idempotency (key, fingerprint, response) VALUES (%s, %s, '') ON CONFLICT DO NOTHING",
            [self.key, self.fingerprint],
        )
        if session.value("SELECT fingerprint <> %s FROM idempotency WHERE key = %s", [self.fingerprint, self.key]):
            raise _reused()

    def record(self, session: Session, response: bytes) -> None:
        session.write_last(
            """
            INSERT INTO idempotency (key, fingerprint, response) VALUES (%s, %s, %s)
            ON CONFLICT (key, tenant_id) DO UPDATE
            SET fingerprint = excluded.fingerprint, response = excluded.response, created_at = now()
            """,
            [self.key, self.fingerprint, response],
        )


def _reused() -> UnprocessableError:
    detail = "This Idempotency-Key was used for a different request. Use a new key for each request."
    return UnprocessableError("idempotency_key_reused", detail)


def delete_expired_records(database: Database) -> None:
    """A record holds a whole reply, with its names and text, so it goes once it can no longer be replayed."""
    for tenant_id in database.tenants_from("tenants_with_expired_idempotency"):
        with database.session(tenant_id) as session:
            session.execute("DELETE FROM idempotency WHERE created_at <= now() - interval '24 hours'")
