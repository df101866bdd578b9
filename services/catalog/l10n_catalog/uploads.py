"""Takes a source file in. Its bytes are stored first, and are inert until the workflow service commits the import."""

from collections.abc import Collection, Iterator

from l10n_catalog.documents import Documents, format_of
from l10n_catalog.formats import KINDS, Document, Unit, read_source
from l10n_catalog.large_uploads import receiving
from l10n_language.messages import Syntax, checked_pattern, detect_syntax
from l10n_language.values import texts_of
from l10n_proto.catalog.v1 import files_pb2 as pb
from l10n_proto.workflow.v1 import imports_pb2 as imports
from l10n_runtime.errors import UnprocessableError
from l10n_runtime.rpc_client import Peers
from l10n_runtime.transaction import Call
from l10n_runtime.wire import batches, to_forms


class UploadService:
    proto = pb

    def __init__(self, peers: Peers, documents: Documents, disabled_formats: Collection[str]) -> None:
        self._peers, self._documents = peers, documents
        self._offered = set(KINDS) - set(disabled_formats)

    def upload_file(self, parts: Iterator[pb.UploadFileRequest], call: Call) -> pb.UploadFileResponse:
        with receiving(parts, call) as (header, content):
            return self._upload(header, content, call)

    def _upload(self, header: pb.UploadFileRequest.Header, content: bytes, call: Call) -> pb.UploadFileResponse:
        prepared = self._peers.on_behalf_of(call, idempotent=not header.dry_run).ask(
            imports.PrepareImportRequest(project_id=header.project_id, path=header.path, format=header.format),
            imports.PrepareImportResponse,
        )
        if prepared.HasField("replayed"):
            return pb.UploadFileResponse(imported=prepared.replayed)
        if header.format.kind not in self._offered:
            raise UnprocessableError(
                "format_not_offered", "This server does not take files of this kind.", field="kind"
            )

        file_format, current = format_of(prepared.format), prepared.current
        document = read_source(content, file_format)
        syntax = _syntax(header, current, document)
        sha256 = ""
        if not header.dry_run:
            with call.transaction() as tx:
                sha256 = self._documents.store(tx, content, file_format, document)
        version = imports.FileVersion(
            file_id=current.file_id,
            path=header.path,
            version=current.version + 1,
            sha256=sha256,
            size=len(content),
            format=prepared.format,
            syntax=syntax.name,
            placeholder_pattern=syntax.pattern,
            syntax_chosen=current.syntax_chosen or header.HasField("syntax") or header.HasField("placeholder_pattern"),
            own_zero=document.own_zero,
        )
        committed = self._peers.on_behalf_of(call, idempotent=True).ask(
            _commit_requests(header, version, document), imports.CommitImportResponse
        )
        if header.dry_run:
            return pb.UploadFileResponse(preview=committed.preview)
        return pb.UploadFileResponse(imported=committed.imported)


def _syntax(header: pb.UploadFileRequest.Header, current: imports.FileVersion, document: Document) -> Syntax:
    if current.syntax_chosen:
        found = Syntax(header.syntax or current.syntax, current.placeholder_pattern)
    else:
        # The syntax in use comes first, so it changes only if the new texts clearly show another.
        candidates = [header.syntax] if header.syntax else [*filter(None, [current.syntax]), *document.syntaxes]
        found = detect_syntax((text for unit in document.units for text in texts_of(unit.value)), candidates)
    if not header.HasField("placeholder_pattern"):
        return found
    return Syntax(found.name, header.placeholder_pattern and checked_pattern(header.placeholder_pattern))


def _commit_requests(
    upload: pb.UploadFileRequest.Header, version: imports.FileVersion, document: Document
) -> Iterator[imports.CommitImportRequest]:
    header = imports.CommitImportRequest.Header(
        project_id=upload.project_id,
        file=version,
        key_count=len(document.units),
        dry_run=upload.dry_run,
        carry_renames=upload.carry_renames,
    )
    yield imports.CommitImportRequest(header=header)
    for keys in batches(map(_source_key, document.units), imports.SourceKey.ByteSize):
        yield imports.CommitImportRequest(keys=keys)


def _source_key(unit: Unit) -> imports.SourceKey:
    key = imports.SourceKey(identity=unit.identity, path=unit.path)
    if isinstance(unit.value, str):
        key.text = unit.value
    else:
        key.forms.CopyFrom(to_forms(unit.value))
        key.ordinal = unit.ordinal
    if unit.name != unit.path:
        key.name = unit.name
    if unit.context:
        key.description = unit.context
    return key
