"""A checkpoint: the audit service's signed word on the hash of one event, and so on all the events before it."""

from dataclasses import dataclass

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey


@dataclass(frozen=True, slots=True)
class Checkpoint:
    tenant_id: str
    seq: int
    hash: str = ""
    signed_at: str = ""
    # In the checkpoint that closes an export, the seq that the export begins with. Otherwise 0.
    export_from: int = 0
    key_id: str = ""
    signature: str = ""

    @property
    def statement(self) -> bytes:
        """What is signed. Stored checkpoints depend on this format, so it never changes."""
        fields = self.tenant_id, str(self.seq), self.hash, self.signed_at, str(self.export_from)
        return "\0".join(("l10n-audit-checkpoint-1", *fields)).encode()

    def is_signed_by(self, key: Ed25519PublicKey) -> bool:
        try:
            key.verify(bytes.fromhex(self.signature), self.statement)
        except (InvalidSignature, ValueError):
            return False
        return True
