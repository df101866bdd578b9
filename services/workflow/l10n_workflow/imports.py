"""A new version of a source file: its keys, its manifest and its audit event, in one transaction."""

import hashlib
from collections.abc import Iterator
from functools import partial

from l10n_language.values import count_words
from l10n_proto.workflow.v1 import imports_pb2 as pb
from l10n_runtime.errors import ConflictError, InvalidError, not_found
from l10n_runtime.ids import new_id
from l10n_runtime.permissions import Permission
from l10n_runtime.row_sets import id_array
from l10n_runtime.transaction import Call, Transaction
from l10n_runtime.wire import chunks, value_of
from l10n_workflow.files import File, deleted_files_at, file_at, permitted_file
from l10n_workflow.keys import store_changes, stored_keys
from l10n_workflow.projects import locked_project, permitted_project
from l10n_workflow.renames import carry_over
from l10n_workflow.source_changes import SourceChanges, SourceKey, compare

_FIXED_FOR_A_PATH = ("kind", "profile", "dialect", "root_locale")


class ImportService:
    proto = pb

    def prepare_import(self, request: pb.PrepareImportRequest, call: Call) -> pb.PrepareImportResponse:
        with call.transaction() as tx:
            if (earlier := call.replay(tx, pb.CommitImportResponse)) is not None:
                return pb.PrepareImportResponse(replayed=earlier.imported)
            project = permitted_project(tx, request.project_id, Permission.FILES_WRITE)
            wanted = request.format
            wanted.source_locale = project.source_locale
            if wanted.profile == "rails" and not wanted.root_locale:
                wanted.root_locale = project.source_locale
            current = _file_to_replace(tx, project.id, request.path, wanted)
        return pb.PrepareImportResponse(format=wanted, current=current.as_version() if current else None)

    def commit_import(self, parts: Iterator[pb.CommitImportRequest], call: Call) -> pb.CommitImportResponse:
        header = next(parts).header
        keys = [
            SourceKey(key.identity, value_of(key), key.path, key.name, key.description, key.ordinal)
            for part in parts
            for key in part.keys
        ]
        if len(keys) != header.key_count:  # A cancelled stream can look like one that has ended.
            raise InvalidError("invalid_body", "The upload ended early.")
        if header.dry_run:
            with call.transaction(snapshot=True) as tx:
                return pb.CommitImportResponse(preview=_preview(tx, header, keys))
        return call.once(pb.CommitImportResponse, partial(_commit, header, keys))

    def get_manifest(self, request: pb.GetManifestRequest, call: Call) -> Iterator[pb.GetManifestResponse]:
        with call.transaction() as tx:
            _, file = permitted_file(tx, request.project_id, request.file_id, Permission.READ)
            content = tx.blob(
                "SELECT content FROM manifests WHERE file_id = %s AND version = %s", [file.id, request.version]
            )
        if content is None:
            raise not_found("import")
        yield pb.GetManifestResponse()  # Even an empty manifest has a first message.
        yield from (pb.GetManifestResponse(chunk=chunk) for chunk in chunks(content))


def _file_to_replace(tx: Transaction, project_id: str, path: str, wanted: pb.FileFormat) -> File | None:
    """The file at the path; or else one that was deleted there and has this format, so that its translations return."""

    def difference(file: File) -> str | None:
        return next((name for name in _FIXED_FOR_A_PATH if getattr(file, name) != getattr(wanted, name)), None)

    if (current := file_at(tx, project_id, path)) is None:
        return next((file for file in deleted_files_at(tx, project_id, path) if not difference(file)), None)
    if name := difference(current):
        detail = f"The file at this path has {name} '{getattr(current, name)}'. Upload it that way, or delete it first."
        raise ConflictError("format_mismatch", detail)
    return current


def _outdating(tx: Transaction, changes: SourceChanges) -> int:
    """How many translations the changes make outdated."""
    if not changes.replaced:
        return 0
    count: int = tx.value(
        """
        SELECT count(*) FROM translations
        WHERE key_id = ANY (%s::uuid[]) AND state <> 'outdated'
        """,
        [id_array(changes.replaced)],
    )
    return count


def _preview(tx: Transaction, header: pb.CommitImportRequest.Header, keys: list[SourceKey]) -> pb.UploadPreview:
    project, file = permitted_project(tx, header.project_id, Permission.FILES_WRITE), header.file
    current = _file_to_replace(tx, project.id, file.path, file.format)
    changes = compare(stored_keys(tx, current.id) if current else [], keys)
    renamed = {rename.new.path: rename.old.path for rename in changes.renames()}
    named = pb.KeyChanges(renamed=renamed)
    for change in changes.counts():
        getattr(named, change).extend(key.path for _, key in getattr(changes, change))
    return pb.UploadPreview(
        dry_run=True,
        file_id=current.id if current else None,
        path=file.path,
        syntax=file.syntax,
        placeholder_pattern=file.placeholder_pattern or None,
        keys=len(keys),
        outdated=_outdating(tx, changes),
        renamed=len(renamed),
        changes=named,
        **changes.counts(),
    )


def _commit(header: pb.CommitImportRequest.Header, keys: list[SourceKey], tx: Transaction) -> pb.CommitImportResponse:
    project, file = locked_project(tx, header.project_id, Permission.FILES_WRITE), header.file
    current = _file_to_replace(tx, project.id, file.path, file.format)
    if (file.file_id, file.version - 1) != ((current.id, current.version) if current else ("", 0)):
        raise ConflictError("conflict", "Another upload to this path came first. Send this one again to replace it.")
    file.file_id = file.file_id or new_id()
    changes = compare(stored_keys(tx, file.file_id) if current else [], keys)
    _store_version(tx, project.id, file, keys)
    outdated = _outdating(tx, changes)
    store_changes(tx, project.id, file.file_id, changes)
    if renames := changes.renames() if header.carry_renames else []:
        carry_over(tx, project, file.file_id, renames)

    manifest = changes.manifest()
    tx.execute(
        "INSERT INTO manifests (file_id, version, content) VALUES (%s, %s, %b)", [file.file_id, file.version, manifest]
    )
    imported = pb.FileImported(
        file_id=file.file_id,
        project_id=project.id,
        path=file.path,
        format=file.format.kind,
        profile=file.format.profile or None,
        dialect=file.format.dialect or None,
        root_locale=file.format.root_locale or None,
        syntax=file.syntax,
        placeholder_pattern=file.placeholder_pattern or None,
        version=file.version,
        sha256=file.sha256,
        size=file.size,
        keys=len(keys),
        outdated=outdated,
        renamed=len(renames),
        manifest_sha256=hashlib.sha256(manifest).hexdigest(),
        **changes.counts(),
    )
    recorded = ("project_id", "format", "version", "sha256", "size", "keys", "outdated", "renamed", "manifest_sha256")
    tx.audit("import", "file", file.file_id, **{name: getattr(imported, name) for name in recorded}, **changes.counts())
    return pb.CommitImportResponse(imported=imported)


def _store_version(tx: Transaction, project_id: str, file: pb.FileVersion, keys: list[SourceKey]) -> None:
    columns = {field.name: getattr(file.format, field.name) for field in file.format.DESCRIPTOR.fields}
    columns |= {
        name: getattr(file, name)
        for name in ("path", "version", "sha256", "size", "syntax", "placeholder_pattern", "syntax_chosen", "own_zero")
    }
    columns |= {"key_count": len(keys), "word_count": sum(count_words(key.source) for key in keys)}
    tx.execute(
        f"""
        INSERT INTO files (id, project_id, {", ".join(columns)}) VALUES (%s, %s{", %s" * len(columns)})
        ON CONFLICT (id, tenant_id) DO UPDATE
        SET {", ".join(f"{name} = excluded.{name}" for name in columns)}, updated_at = now(),
            deleted_at = NULL, withheld_keys = NULL,
            rules_version = files.rules_version + (
                (files.syntax, files.placeholder_pattern) <> (excluded.syntax, excluded.placeholder_pattern))::integer
        """,
        [file.file_id, project_id, *columns.values()],
    )
