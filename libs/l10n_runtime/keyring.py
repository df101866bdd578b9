"""Keys on disk: `private/<purpose>/<id>` holds 32 secret bytes, `public/<purpose>/<id>` an Ed25519 public key.

A process needs only its own private folders. Ids sort by age: the newest key is used, the older ones still read.
"""

import os
import re
import secrets
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

MASTER = "master"
AUDIT = "audit"  # Signs checkpoints. Its public keys are needed for as long as the log is.
RECEIPTS = "receipts"  # Signs receipts, which do not expire, so its public keys are kept too.
_ID_FORMAT = "%Y%m%d-%H%M%S-%f"
_NAME = re.compile(r"[a-z0-9][a-z0-9-]*")


def write_secret(path: Path, content: bytes) -> None:
    """Writes a file that only its owner can read, whole or not at all."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


class Keyring:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def key_ids(self, purpose: str) -> list[str]:
        """The ids of the purpose's private keys, oldest first."""
        return sorted(path.name for path in self._folder.glob(f"private/{purpose}/[0-9]*"))

    def newest(self, purpose: str) -> str:
        if not (key_ids := self.key_ids(purpose)):
            raise FileNotFoundError(f"There is no key in {self._folder / 'private' / purpose}")
        return key_ids[-1]

    def secret(self, purpose: str, key_id: str) -> bytes:
        return (self._folder / "private" / purpose / key_id).read_bytes()

    def sign(self, purpose: str, content: bytes) -> tuple[str, bytes]:
        """The id of the key used, and the signature."""
        key_id = self.newest(purpose)
        return key_id, Ed25519PrivateKey.from_private_bytes(self.secret(purpose, key_id)).sign(content)

    def public_key(self, purpose: str, key_id: str) -> Ed25519PublicKey | None:
        # Both names may come from a token that is not verified yet.
        if not all(len(name) <= 64 and _NAME.fullmatch(name) for name in (purpose, key_id)):
            return None
        path = self._folder / "public" / purpose / key_id
        return Ed25519PublicKey.from_public_bytes(path.read_bytes()) if path.is_file() else None

    def public_keys(self, purpose: str) -> dict[str, Ed25519PublicKey]:
        """By id, oldest first."""
        paths = sorted(self._folder.glob(f"public/{purpose}/[0-9]*"))
        return {path.name: Ed25519PublicKey.from_public_bytes(path.read_bytes()) for path in paths}

    def add(self, purpose: str) -> str:
        """Makes the purpose's newest key. The public half comes first, so nothing is signed that cannot be checked."""
        key_id, secret = datetime.now(UTC).strftime(_ID_FORMAT), secrets.token_bytes(32)
        if purpose != MASTER:
            public = Ed25519PrivateKey.from_private_bytes(secret).public_key().public_bytes_raw()
            write_secret(self._folder / "public" / purpose / key_id, public)
        write_secret(self._folder / "private" / purpose / key_id, secret)
        return key_id

    def age(self, purpose: str) -> timedelta:
        """Of the purpose's newest key."""
        return datetime.now(UTC) - datetime.strptime(self.newest(purpose), _ID_FORMAT).replace(tzinfo=UTC)

    def remove(self, purpose: str, key_id: str, *, keep_public: bool) -> None:
        if not keep_public:
            (self._folder / "public" / purpose / key_id).unlink(missing_ok=True)
        (self._folder / "private" / purpose / key_id).unlink()
