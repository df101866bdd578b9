"""A new version of a source file: its keys, its manifest and its audit event, in one transaction."""

import hashlib
from collections.abc import Iterator
from functools import partial

from l10n_language.values import count_words
from l10n_proto.workflow.v1 import imports_pb2 as pb
from l10n_runtime.errors import ConflictError, InvalidError, not_found
from l10n_runtime.ids import new_id
from l10n_runtime.permissions import Permission
from l10n_runtime.transaction import Call, Transaction
from l10n_runtime.wire import chunks, value_of
from l10n_workflow.files import file_at, permitted_file
from l10n_workflow.keys import store_changes, stored_keys
from l10n_workflow.projects import locked_project, permitted_project
from l10n_workflow.source_changes import SourceKey, compare

_FIXED_FOR_A_PATH = ("kind", "profile", "dialect", "root_locale")


class ImportService:
    proto = pb

    def prepare_import(self, request: pb.PrepareImportRequest, call: Call) -> pb.PrepareImportResponse:
        with call.transaction() as tx:
            if (earlier := call.replay(tx, pb.CommitImportResponse)) is not None:
                return pb.PrepareImportResponse(replayed=earlier.imported)
            project = permitted_project(tx, request.project_id, Permission.FILES_WRITE)
            current = file_at(tx, project.id, request.path)
        wanted = request.format
        wanted.source_locale = project.source_locale
        if wanted.profile == "rails" and not wanted.root_locale:
            wanted.root_locale = project.source_locale
        for name in _FIXED_FOR_A_PATH:
            if current and (stored := getattr(current, name)) != getattr(wanted, name):
                detail = f"The file at this path has {name} '{stored}'. Upload it the same way, or use another path."
                raise ConflictError("format_mismatch", detail)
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


def _commit(header: pb.CommitImportRequest.Header, keys: list[SourceKey], tx: Transaction) -> pb.CommitImportResponse:
    project, file = locked_project(tx, header.project_id, Permission.FILES_WRITE), header.file
    current = file_at(tx, project.id, file.path)
    if (file.file_id, file.version - 1) != ((current.id, current.version) if current else ("", 0)):
        raise ConflictError("conflict", "Another upload to this path came first. Send this one again to replace it.")
    file.file_id = file.file_id or new_id()
    changes = compare(stored_keys(tx, file.file_id) if current else [], keys)
    _store_version(tx, project.id, file, keys)
    outdated = store_changes(tx, project.id, file.file_id, changes)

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
        manifest_sha256=hashlib.sha256(manifest).hexdigest(),
        **changes.counts(),
    )
    recorded = ("project_id", "format", "version", "sha256", "size", "keys", "outdated", "manifest_sha256")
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
            rules_version = files.rules_version + (
                (files.syntax, files.placeholder_pattern) <> (excluded.syntax, excluded.placeholder_pattern))::integer
        """,
        [file.file_id, project_id, *columns.values()],
    )
