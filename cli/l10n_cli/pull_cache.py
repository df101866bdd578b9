"""What the last pull found, so that a file is not sent again while neither side has changed. It can be deleted."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from l10n_cli.replies import KeptText
from l10n_cli.storage import user_folder, write_atomically


@dataclass(frozen=True, slots=True)
class Remembered:
    stamp: str  # Of the local bytes, and of all that decides the server's answer.
    kept: list[KeptText]
    skipped: list[str]


def stamp(content: bytes, *terms: object) -> str:
    return hashlib.sha256(json.dumps(terms).encode() + content).hexdigest()


class PullCache:
    def __init__(self, root: Path) -> None:
        self._path = user_folder("XDG_CACHE_HOME", ".cache") / f"{stamp(b'', str(root))[:32]}.json"
        try:
            self._stored = {path: Remembered(**entry) for path, entry in json.loads(self._path.read_bytes()).items()}
        except (OSError, ValueError, TypeError, AttributeError):
            self._stored = {}
        self.by_path = dict(self._stored)

    def save(self) -> None:
        if self.by_path != self._stored:
            with suppress(OSError):  # A home folder that is read-only only makes the next pull slower.
                write_atomically(self._path, json.dumps(self.by_path, default=asdict).encode(), 0o600)
