"""Signs the head of each chain that has grown, and keeps the checkpoint both as an anchor and in the database."""

from dataclasses import replace
from datetime import UTC, datetime

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from l10n_audit.anchors import Anchors
from l10n_audit.chain import time_text
from l10n_chain.checkpoints import Checkpoint
from l10n_runtime import logs
from l10n_runtime.database import Database, Session
from l10n_runtime.keyring import AUDIT, Keyring


class Signer:
    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring

    def sign(self, tenant_id: str, seq: int, event_hash: str, export_from: int = 0) -> Checkpoint:
        unsigned = Checkpoint(tenant_id, seq, event_hash, time_text(datetime.now(UTC)), export_from)
        key_id, signature = self._keyring.sign(AUDIT, unsigned.statement)
        return replace(unsigned, key_id=key_id, signature=signature.hex())

    def public_keys(self) -> dict[str, Ed25519PublicKey]:
        """By id, oldest first. A retired key stays among them after its private half is destroyed."""
        return self._keyring.public_keys(AUDIT)


def checkpoint_all(database: Database, signer: Signer, anchors: Anchors, pause_seconds: float) -> None:
    for tenant_id in database.tenants_from("tenants_due_a_checkpoint"):
        with logs.failure_logged("checkpoint_failed", tenant_id=tenant_id), database.session(tenant_id) as session:
            claimed = session.execute(
                """
                UPDATE heads SET checkpoint_seq = seq, checkpoint_due_at = now() + make_interval(secs => %s)
                WHERE seq > checkpoint_seq AND checkpoint_due_at <= now() RETURNING seq, hash
                """,
                [pause_seconds],
            )
            for seq, event_hash in claimed:
                checkpoint = signer.sign(tenant_id, seq, event_hash)
                # The anchor comes first, so that a stored checkpoint without one is a fault, never a crash's leftover.
                anchors.add(checkpoint)
                session.execute(
                    """
                    INSERT INTO checkpoints (seq, hash, signed_at, key_id, signature) VALUES (%s, %s, %s, %s, %s)
                    ON CONFLICT DO NOTHING
                    """,
                    [seq, event_hash, checkpoint.signed_at, checkpoint.key_id, checkpoint.signature],
                )


def last_checkpoint_seq(session: Session) -> int:
    return int(session.value("SELECT coalesce(max(seq), 0) FROM checkpoints"))


def checkpoints_after(session: Session, after_seq: int, limit: int) -> list[Checkpoint]:
    return session.all(
        Checkpoint,
        "SELECT tenant_id, seq, hash, signed_at, key_id, signature FROM checkpoints "
        "WHERE seq > %s ORDER BY seq LIMIT %s",
        [after_seq, limit],
    )
