"""A team's own translated file: imported, or brought up to date. Its bytes are never stored."""

import hashlib
from collections.abc import Iterable, Iterator

from l10n_catalog.documents import Documents, format_of, fuzzy_in, translations_in
from l10n_catalog.formats import TranslatedFile, merge, merge_own_values, read_source, read_translation
from l10n_catalog.import_report import import_report
from l10n_catalog.large_uploads import receiving
from l10n_catalog.releases import ReleasedFiles
from l10n_language.values import Value, is_copy_of
from l10n_proto.catalog.v1 import translated_files_pb2 as pb
from l10n_proto.workflow.v1 import translation_imports_pb2 as imports
from l10n_proto.workflow.v1.files_pb2 import GetFileRequest, GetFileResponse
from l10n_proto.workflow.v1.imports_pb2 import FileVersion
from l10n_proto.workflow.v1.snapshots_pb2 import ExportTerms, SnapshotFileRequest, SnapshotFileResponse
from l10n_proto.workflow.v1.translations_pb2 import TRANSLATION_STATE_NEEDS_ATTENTION
from l10n_runtime.locales import requested_locale
from l10n_runtime.rpc_client import Peers
from l10n_runtime.transaction import Call
from l10n_runtime.wire import batches, chunks, value_fields


class TranslatedFileService:
    proto = pb

    def __init__(self, peers: Peers, documents: Documents, released: ReleasedFiles) -> None:
        self._peers, self._documents, self._released = peers, documents, released

    def import_translated_file(
        self, parts: Iterator[pb.ImportTranslatedFileRequest], call: Call
    ) -> pb.ImportTranslatedFileResponse:
        with receiving(parts, call) as (header, content):
            return self._import(header, content, call)

    def _import(
        self, header: pb.ImportTranslatedFileRequest.Header, content: bytes, call: Call
    ) -> pb.ImportTranslatedFileResponse:
        prepared = self._peers.on_behalf_of(call, idempotent=not header.dry_run).ask(
            imports.PrepareTranslationImportRequest(
                project_id=header.project_id, file_id=header.file_id, locale=header.locale
            ),
            imports.PrepareTranslationImportResponse,
        )
        theirs = self._read(call, prepared.file, content, header.locale)
        if header.skip_source_copies:
            theirs.drop_source_copies()
        imported = prepared.replayed
        if not prepared.HasField("replayed"):
            imported = self._peers.on_behalf_of(call, idempotent=True).ask(
                _import_requests(header, prepared.file, theirs), imports.ImportTranslationsResponse
            )
        return pb.ImportTranslatedFileResponse(report=import_report(theirs, imported, dry_run=header.dry_run))

    def merge_file(self, parts: Iterator[pb.MergeFileRequest], call: Call) -> Iterator[pb.MergeFileResponse]:
        with receiving(parts, call) as (header, content):
            responses = self._merge(header, content, call)
        yield from responses  # After the turn has ended, as the client may read slowly.

    def _merge(self, header: pb.MergeFileRequest.Header, content: bytes, call: Call) -> list[pb.MergeFileResponse]:
        head, *rest = self._peers.on_behalf_of(call).stream(
            SnapshotFileRequest(terms=header.terms), SnapshotFileResponse
        )
        entries = [entry for part in rest for entry in part.entries]
        ours, fuzzy, own_values = translations_in(entries), fuzzy_in(entries), dict(head.own_values)
        released = self._from_release(call, header, head.file) if header.release_id else None
        if released and not content:
            return _merge_parts(pb.MergeReport(revision=head.revision), head.file, released.content)
        theirs = self._read(call, head.file, content, header.terms.locale)
        if released:
            ours, fuzzy, own_values = _released_texts(released, theirs), set(), released.own_values
        unseen = self._unseen(call, header.terms, theirs, ours) if header.keep_unseen else []
        conflicts = {identity for identity in unseen if ours.pop(identity, None) is not None}
        # Own values have no history, so the server cannot have seen one that differs from its own.
        own_values = {**own_values, **theirs.own_values} if header.keep_unseen else own_values
        merged = merge(merge_own_values(theirs, own_values), ours, fuzzy=fuzzy)

        report = pb.MergeReport(revision=head.revision, changed=len(merged.changed), added=len(merged.added))
        if unseen or merged.skipped:
            paths = {unit.identity: unit.path for unit in theirs.source.units}
            report.skipped.extend(paths[identity] for identity in merged.skipped)
            if unseen and merged.content != content:
                theirs = read_translation(theirs.source, merged.content, theirs.locale)
            for identity in unseen:
                report.kept.add(key=paths[identity], line=theirs.line_of(identity), conflict=identity in conflicts)
        return _merge_parts(report, head.file, merged.content)

    def find_lines(self, parts: Iterator[pb.FindLinesRequest], call: Call) -> pb.FindLinesResponse:
        with receiving(parts, call) as (header, content):
            return self._lines(header, content, call)

    def _lines(self, header: pb.FindLinesRequest.Header, content: bytes, call: Call) -> pb.FindLinesResponse:
        request = GetFileRequest(project_id=header.project_id, file_id=header.file_id)
        file = self._peers.on_behalf_of(call).ask(request, GetFileResponse).version
        if not header.HasField("locale"):
            source = read_source(content, format_of(file.format))
            return pb.FindLinesResponse(lines={unit.path: source.line_of(unit) for unit in source.units})
        theirs = self._read(call, file, content, header.locale)
        return pb.FindLinesResponse(
            lines={unit.path: line for unit in theirs.source.units if (line := theirs.line_of(unit.identity))}
        )

    def _read(self, call: Call, file: FileVersion, content: bytes, tag: str) -> TranslatedFile:
        with call.transaction() as tx:
            source = self._documents.parsed(tx, file)
        return read_translation(source, content, requested_locale(tag))

    def _from_release(self, call: Call, header: pb.MergeFileRequest.Header, file: FileVersion) -> TranslatedFile:
        terms = header.terms
        with call.transaction() as tx:
            content = self._released.content(
                tx, terms.project_id, header.release_id, file, requested_locale(terms.locale)
            )
        return self._read(call, file, content, terms.locale)

    def _unseen(self, call: Call, terms: ExportTerms, theirs: TranslatedFile, ours: dict[str, Value]) -> list[str]:
        differing = [
            imports.ImportedText(identity=identity, **value_fields(value))
            for identity, value in theirs.values.items()
            if value != ours.get(identity)
        ]
        if not differing:
            return []
        header = imports.FindUnseenTextsRequest.Header(
            project_id=terms.project_id, file_id=terms.file_id, locale=terms.locale
        )
        requests = [
            imports.FindUnseenTextsRequest(header=header),
            *(imports.FindUnseenTextsRequest(texts=texts) for texts in _batched(differing)),
        ]
        return list(self._peers.on_behalf_of(call).ask(iter(requests), imports.FindUnseenTextsResponse).identities)


def _released_texts(released: TranslatedFile, theirs: TranslatedFile) -> dict[str, Value]:
    """Where the release fell back to the source, that replaces a text of the file, and is not added to it."""
    texts = {}
    for unit in released.source.units:
        if unit.identity in released.places:
            value = released.values.get(unit.identity, unit.value)
            if unit.identity in theirs.values or not is_copy_of(value, unit.value):
                texts[unit.identity] = value
    return texts


def _merge_parts(report: pb.MergeReport, file: FileVersion, content: bytes) -> list[pb.MergeFileResponse]:
    header = pb.MergeFileResponse.Header(report=report, is_json=file.format.kind == "json", size=len(content))
    return [pb.MergeFileResponse(header=header), *(pb.MergeFileResponse(chunk=chunk) for chunk in chunks(content))]


def _batched(texts: Iterable[imports.ImportedText]) -> Iterator[list[imports.ImportedText]]:
    return batches(texts, imports.ImportedText.ByteSize)


def _import_requests(
    header: pb.ImportTranslatedFileRequest.Header, file: FileVersion, theirs: TranslatedFile
) -> Iterator[imports.ImportTranslationsRequest]:
    yield imports.ImportTranslationsRequest(
        header=imports.ImportTranslationsRequest.Header(
            project_id=header.project_id,
            locale=header.locale,
            file_id=file.file_id,
            file_version=file.version,
            text_count=len(theirs.values),
            overwrite=header.overwrite,
            dry_run=header.dry_run,
            own_values=theirs.own_values,
            sha256=hashlib.sha256(theirs.content).hexdigest(),
        )
    )
    state, attention = header.state, theirs.attention
    texts = (
        imports.ImportedText(
            identity=identity,
            state=TRANSLATION_STATE_NEEDS_ATTENTION if identity in attention else state,
            **value_fields(value),
        )
        for identity, value in theirs.values.items()
    )
    yield from (imports.ImportTranslationsRequest(texts=batch) for batch in _batched(texts))
