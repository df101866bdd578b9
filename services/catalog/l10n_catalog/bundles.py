"""A release's zip. The same content always gives the same bytes."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from l10n_catalog.documents import Documents, translations_in
from l10n_language.locales import parse_locale
from l10n_proto.workflow.v1.snapshots_pb2 import SnapshotReleaseResponse
from l10n_runtime.database import Session
from l10n_runtime.errors import UnprocessableError

MAX_BUNDLE_BYTES = 512 << 20  # Before compression.


@dataclass(frozen=True, slots=True)
class Bundle:
    content: bytes
    files: int
    locales: list[str]
    entries: int


def build_bundle(session: Session, documents: Documents, snapshot: Iterable[SnapshotReleaseResponse]) -> Bundle:
    rendered: dict[str, bytes] = {}
    file_ids, locales, size = set(), set(), 0
    for part in _whole_files(snapshot):
        file_ids.add(part.file.file_id)
        if part.locale:
            locales.add(part.locale)
            document = documents.parsed(session, part.file)
            content = document.render(translations_in(part.entries), parse_locale(part.locale), omit=False)
            rendered[f"{part.locale}/{part.file.path}"] = content
            if (size := size + len(content)) > MAX_BUNDLE_BYTES:
                raise UnprocessableError("release_too_large", f"A release holds at most {MAX_BUNDLE_BYTES >> 20} MiB.")
    return Bundle(_zip(rendered), len(file_ids), sorted(locales), len(rendered))


def _whole_files(snapshot: Iterable[SnapshotReleaseResponse]) -> Iterator[SnapshotReleaseResponse]:
    current = None
    for part in snapshot:
        if current is not None and not part.HasField("file"):
            current.MergeFrom(part)
            continue
        if current is not None:
            yield current
        current = part
    if current is not None:
        yield current


def _zip(entries: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(entries):
            info = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            info.create_system, info.external_attr = 3, 0o100644 << 16  # An ordinary Unix file, on any server.
            archive.writestr(info, entries[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
