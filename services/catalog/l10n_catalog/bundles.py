"""A release's zip. The same content always gives the same bytes."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass

from l10n_catalog.documents import Documents, translations_in
from l10n_language.locales import Locale, parse_locale
from l10n_language.platforms import path_pattern
from l10n_proto.catalog.v1.releases_pb2 import FALLBACK_LAST_APPROVED, Fallback, LayoutCollision
from l10n_proto.workflow.v1.imports_pb2 import FileVersion
from l10n_proto.workflow.v1.snapshots_pb2 import SnapshotReleaseRequest, SnapshotReleaseResponse
from l10n_runtime.database import Session
from l10n_runtime.errors import UnprocessableError

MAX_BUNDLE_BYTES = 512 << 20  # Before compression.


@dataclass(slots=True)
class StringCounts:
    approved: int = 0
    last_approved: int = 0
    fell_back: int = 0


@dataclass(frozen=True, slots=True)
class ShippedFile:
    file: FileVersion
    locale: str
    content: bytes
    units: int


@dataclass(frozen=True, slots=True)
class Bundle:
    content: bytes
    files: int
    locales: list[str]
    entries: int
    strings: dict[str, StringCounts]  # By locale.
    shipped: list[ShippedFile]


def snapshot_request(project_id: str, fallback: Fallback.ValueType) -> SnapshotReleaseRequest:
    return SnapshotReleaseRequest(project_id=project_id, last_approved=fallback == FALLBACK_LAST_APPROVED)


def ship(session: Session, documents: Documents, part: SnapshotReleaseResponse) -> ShippedFile:
    """One file in one locale, as a release holds it and as its gate binds it."""
    document, locale = documents.parsed(session, part.file), parse_locale(part.locale)
    content = document.render(translations_in(part.entries), locale, omit=False, own_values=part.own_values)
    # A copy, as a part of a message keeps all of it in memory.
    return ShippedFile(deepcopy(part.file), part.locale, content, len(document.units))


def build_bundle(
    session: Session, documents: Documents, snapshot: Iterable[SnapshotReleaseResponse], *, app_layout: bool
) -> Bundle:
    """Stores nothing."""
    rendered: dict[str, ShippedFile] = {}
    strings: dict[str, StringCounts] = {}
    app_paths: dict[str, str] = {}
    file_ids, size = set(), 0
    for part in whole_files(snapshot):
        file_ids.add(part.file.file_id)
        if not part.locale:
            continue
        locale, name = parse_locale(part.locale), f"{part.locale}/{part.file.path}"
        if app_layout:
            name = _claim(app_paths, _app_path(part.file, locale), name)
        shipped = rendered[name] = ship(session, documents, part)
        if (size := size + len(shipped.content)) > MAX_BUNDLE_BYTES:
            raise UnprocessableError("release_too_large", f"A release holds at most {MAX_BUNDLE_BYTES >> 20} MiB.")
        counts = strings.setdefault(part.locale, StringCounts())
        counts.approved += len(part.entries) - part.last_approved
        counts.last_approved += part.last_approved
        counts.fell_back += shipped.units - len(part.entries)
    return Bundle(_zip(rendered), len(file_ids), sorted(strings), len(rendered), strings, list(rendered.values()))


def entry_of(bundle: bytes, file: FileVersion, tag: str, *, app_layout: bool) -> bytes | None:
    """The file in a locale, which is spelt as the release spells it."""
    with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
        try:
            return archive.read(_app_path(file, parse_locale(tag)) if app_layout else f"{tag}/{file.path}")
        except KeyError:
            return None


def _app_path(file: FileVersion, locale: Locale) -> str:
    source_locale = parse_locale(file.format.root_locale or file.format.source_locale, 64)
    return path_pattern(file.path, file.format.kind, source_locale, file.format.dialect).path_for(locale)


def _claim(taken: dict[str, str], path: str, entry: str) -> str:
    """Letter case does not tell two paths apart on the disks of Windows and macOS."""
    if (first := taken.setdefault(path.casefold(), entry)) != entry:
        detail = "Two entries would have the same path in this layout. Move one file, or use the layout 'locale'."
        facts = LayoutCollision(path=path, entries=sorted([first, entry]))
        raise UnprocessableError("layout_collision", detail, field="layout", facts=facts)
    return path


def whole_files(snapshot: Iterable[SnapshotReleaseResponse]) -> Iterator[SnapshotReleaseResponse]:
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


def _zip(entries: dict[str, ShippedFile]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(entries):
            info = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            info.create_system, info.external_attr = 3, 0o100644 << 16  # An ordinary Unix file, on any server.
            archive.writestr(info, entries[name].content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
