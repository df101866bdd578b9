"""Our own receipts: what is signed, how it is spelt, and when one holds."""

import re
from dataclasses import dataclass

from cryptography.exceptions import InvalidSignature

from l10n_runtime.database import Session
from l10n_runtime.errors import unavailable
from l10n_runtime.ids import new_id
from l10n_runtime.keyring import RECEIPTS, Keyring
from l10n_verifier.canonical import sha256_hex

PREFIX = "l10n-receipt-1"
# Lower-case hexadecimal alone, so that a receipt has exactly one spelling.
_FORM = re.compile(rf"{PREFIX}\.([0-9-]{{1,64}})\.([0-9a-f-]{{36}})\.([0-9a-f]{{64}})\.([0-9a-f]{{128}})")


@dataclass(frozen=True, slots=True)
class Receipt:
    key_id: str
    id: str
    binding_sha256: str
    signature: str

    @classmethod
    def parse(cls, text: str) -> "Receipt | None":
        return cls(*match.groups()) if (match := _FORM.fullmatch(text)) else None

    def __str__(self) -> str:
        return f"{PREFIX}.{self.key_id}.{self.id}.{self.binding_sha256}.{self.signature}"

    @property
    def sha256(self) -> str:
        return sha256_hex(str(self).encode())


def _statement(tenant_id: str, receipt_id: str, binding_sha256: str) -> bytes:
    """Issued receipts depend on this format, so it never changes. The hash covers every field, the purpose too."""
    return "\0".join((PREFIX, tenant_id, receipt_id, binding_sha256)).encode()


class Notary:
    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring

    def issue(self, session: Session, binding_sha256: str) -> Receipt:
        receipt_id = new_id()
        key_id, signature = self._keyring.sign(RECEIPTS, _statement(session.tenant_id, receipt_id, binding_sha256))
        receipt = Receipt(key_id, receipt_id, binding_sha256, signature.hex())
        session.execute("INSERT INTO issued (receipt_sha256) VALUES (%s)", [receipt.sha256])
        return receipt

    def holds(self, session: Session, text: str, binding_sha256: str) -> bool:
        """False blocks a release for good, so it is said only when it is certain. A missing key of ours is a 503."""
        receipt = Receipt.parse(text)
        if receipt is None or receipt.binding_sha256 != binding_sha256:
            return False
        if (key := self._keyring.public_key(RECEIPTS, receipt.key_id)) is None:
            if session.value("SELECT true FROM issued WHERE receipt_sha256 = %s", [receipt.sha256]):
                raise unavailable("key store")
            return False
        try:
            key.verify(bytes.fromhex(receipt.signature), _statement(session.tenant_id, receipt.id, binding_sha256))
        except InvalidSignature:
            return False
        return True

    def could_hold_elsewhere(self, session: Session, text: str, binding_sha256: str) -> bool:
        """Whether another verifier might accept it. It may be another installation, whose keys we do not have."""
        if not text.startswith(f"{PREFIX}."):
            return True
        if (receipt := Receipt.parse(text)) is None or receipt.binding_sha256 != binding_sha256:
            return False
        return self._keyring.public_key(RECEIPTS, receipt.key_id) is None or self.holds(session, text, binding_sha256)
