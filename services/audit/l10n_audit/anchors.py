"""Anchors: copies of checkpoints, outside the database. Each is a file that is written once and never changed."""

import os
from collections.abc import Iterator
from pathlib import Path

from l10n_chain.checkpoints import Checkpoint
from l10n_chain.ndjson import MalformedLineError, checkpoint_line, read_line
from l10n_runtime.keyring import write_secret

_SEQS_IN_FOLDER = 10_000  # So that no listing grows with the log.
_FOLDER_NAME, _FILE_NAME = "[0-9]" * 15, "[0-9]" * 19 + "-*.json"


class Anchors:
    def __init__(self, root: Path) -> None:
        self._root = root

    def add(self, checkpoint: Checkpoint) -> None:
        folder = self._root / checkpoint.tenant_id / f"{checkpoint.seq // _SEQS_IN_FOLDER:015}"
        # The signature is in the name, so that the anchor of a rewritten chain cannot replace the true one.
        path = folder / f"{checkpoint.seq:019}-{checkpoint.signature[:16]}.json"
        write_secret(path, checkpoint_line(checkpoint) + b"\n")
        for parent in folder, folder.parent, self._root:
            descriptor = os.open(parent, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def between(self, tenant_id: str, first_seq: int, last_seq: int) -> Iterator[Checkpoint]:
        """In order. A damaged file gives a checkpoint with no signature."""
        for folder in self._folders(tenant_id):
            if first_seq // _SEQS_IN_FOLDER <= int(folder.name) <= last_seq // _SEQS_IN_FOLDER:
                for seq, path in _files(folder):
                    if first_seq <= seq <= last_seq:
                        yield _read(path, seq) or Checkpoint(tenant_id, seq)

    def last_seq(self, tenant_id: str) -> int:
        return next((files[-1][0] for files in map(_files, reversed(self._folders(tenant_id))) if files), 0)

    def _folders(self, tenant_id: str) -> list[Path]:
        return sorted((self._root / tenant_id).glob(_FOLDER_NAME))


def _files(folder: Path) -> list[tuple[int, Path]]:
    return sorted((int(path.name.partition("-")[0]), path) for path in folder.glob(_FILE_NAME))


def _read(path: Path, seq: int) -> Checkpoint | None:
    try:
        _, record = read_line(path.read_bytes().strip())
    except MalformedLineError:
        return None
    return record if isinstance(record, Checkpoint) and record.seq == seq else None
