"""The folder of l10n.toml. Nothing outside it is read or written, whatever a path or a symbolic link says."""

import glob
import os
import re
from functools import cached_property
from pathlib import Path

from l10n_cli.app_files import list_app_files
from l10n_cli.errors import ClientError
from l10n_cli.storage import write_atomically

MAX_FILE_BYTES = 50 << 20  # The server's limit.
WILDCARD = re.compile(r"(\*\*/|\*)")
_MEANINGS = {"**/": "((?:[^/]+/)*)", "*": "([^/]*)"}


def as_regex(pattern: str) -> str:
    """With a group for each wildcard."""
    return "".join(_MEANINGS.get(part) or re.escape(part) for part in WILDCARD.split(pattern))


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def real_path(self, path: str) -> Path:
        """Where the path leads once links are followed."""
        return Path(os.path.realpath(self.root / path))

    @cached_property
    def app_files(self) -> list[str]:
        return list_app_files(self.root)

    def matches(self, pattern: str) -> list[str]:
        """Only * and **/ are special. The second finds no copies in dependencies or build output."""
        if "**/" in pattern:
            found = list(filter(re.compile(as_regex(pattern)).fullmatch, self.app_files))
            return [path for path in found if (self.root / path).exists()]
        found = glob.glob("*".join(map(glob.escape, pattern.split("*"))), root_dir=self.root)  # noqa: PTH207
        return sorted(Path(path).as_posix() for path in found)

    def read(self, path: str) -> bytes | None:
        """None if there is no such file."""
        real = self._inside(path)
        if not real.exists():
            return None
        if not real.is_file():
            raise ClientError("It is not a regular file.", "unsafe_path")
        if real.stat().st_size > MAX_FILE_BYTES:
            raise ClientError(f"It is larger than {MAX_FILE_BYTES >> 20} MiB. Split it.", "upload_too_large")
        return real.read_bytes()

    def replace(self, path: str, old: bytes | None, new: bytes) -> None:
        if self.read(path) != old:
            raise ClientError("It was edited meanwhile, so it was left alone. Run this again.", "changed_meanwhile")
        write_atomically(self._inside(path), new)

    def _inside(self, path: str) -> Path:
        real = self.real_path(path)
        if not real.is_relative_to(self.root):
            raise ClientError("It leads out of the repository, through a symbolic link.", "unsafe_path")
        # Windows ignores dots and spaces at the end of a name, and has a short name for each folder.
        if any(part.lower().rstrip(". ") in (".git", "git~1") for part in real.relative_to(self.root).parts):
            raise ClientError("It leads into git's own folder.", "unsafe_path")
        return real
