"""Stored source files, as bytes and as parsed documents."""

from collections.abc import Iterable

from l10n_catalog.blobs import Blobs
from l10n_catalog.formats import Document, Format, read_source
from l10n_catalog.memory_cache import MemoryCache
from l10n_language.values import Value
from l10n_proto.workflow.v1.imports_pb2 import FileFormat, FileVersion
from l10n_proto.workflow.v1.snapshots_pb2 import SnapshotEntry
from l10n_runtime.database import Session
from l10n_runtime.wire import value_of

_CACHE_BYTES = 128 << 20
_BYTES_A_UNIT = 700  # About what a parsed key takes in memory, beyond its text.


def format_of(message: FileFormat) -> Format:
    return Format(**{field.name: value for field, value in message.ListFields()})


def translations_in(entries: Iterable[SnapshotEntry]) -> dict[str, Value]:
    return {entry.identity: value_of(entry) for entry in entries}


def fuzzy_in(entries: Iterable[SnapshotEntry]) -> set[str]:
    return {entry.identity for entry in entries if entry.fuzzy}


class Documents:
    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        self._parsed: MemoryCache[Document] = MemoryCache(_CACHE_BYTES)

    def store(self, session: Session, content: bytes, file_format: Format, document: Document) -> str:
        """Returns the content's SHA-256."""
        sha256 = self._blobs.put(session, content)
        self._remember(session.tenant_id, sha256, file_format, document, len(content))
        return sha256

    def content(self, session: Session, file: FileVersion) -> bytes:
        return self._blobs.get(session, file.sha256)

    def parsed(self, session: Session, file: FileVersion) -> Document:
        tenant_id, file_format = session.tenant_id, format_of(file.format)
        if (document := self._parsed.get((tenant_id, file.sha256, file_format))) is None:
            document = read_source(self.content(session, file), file_format)
            self._remember(tenant_id, file.sha256, file_format, document, file.size)
        return document

    def _remember(self, tenant_id: str, sha256: str, file_format: Format, document: Document, size: int) -> None:
        self._parsed.put((tenant_id, sha256, file_format), document, size * 3 + len(document.units) * _BYTES_A_UNIT)
