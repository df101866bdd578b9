"""Lists, moves, deletes and restores a project's files."""

from operator import attrgetter

from l10n_language.messages import checked_pattern
from l10n_proto.workflow.v1 import files_pb2 as pb
from l10n_runtime.errors import ConflictError, not_found
from l10n_runtime.locales import requested_locale
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_server import command, query
from l10n_runtime.transaction import Call, Transaction
from l10n_workflow.files import file_at, permitted_file, project_files, read_file
from l10n_workflow.keys import set_obsolete
from l10n_workflow.projects import locked_project, permitted_project
from l10n_workflow.snapshots import locale_changes, locale_tags, rules_revision

_SHOWN = """
    id, id AS file_id, project_id, path, kind AS format, nullif(profile, '') AS profile, nullif(dialect, '') AS dialect,
    nullif(root_locale, '') AS root_locale, syntax, nullif(placeholder_pattern, '') AS placeholder_pattern, version,
    sha256, size, key_count AS keys, word_count AS words, updated_at, deleted_at
"""


class FileService:
    proto = pb

    @query
    def list_files(self, request: pb.ListFilesRequest, tx: Transaction) -> pb.ListFilesResponse:
        project = permitted_project(tx, request.project_id, Permission.READ)
        found = tx.all(
            pb.SourceFile,
            f"""
            SELECT {_SHOWN} FROM files
            WHERE project_id = %(project_id)s AND (deleted_at IS NOT NULL) = %(deleted)s AND id > %(after)s
            ORDER BY id LIMIT %(limit)s
            """,
            {"project_id": project.id, "deleted": request.deleted} | page_parameters(request.page),
        )
        files, next_cursor = cut_page(found, request.page, attrgetter("id"))
        return pb.ListFilesResponse(files=files, next_cursor=next_cursor)

    @query
    def get_file(self, request: pb.GetFileRequest, tx: Transaction) -> pb.GetFileResponse:
        _, file = permitted_file(tx, request.project_id, request.file_id, Permission.READ)
        shown = tx.one(pb.SourceFile, f"SELECT {_SHOWN} FROM files WHERE id = %s", [file.id])
        return pb.GetFileResponse(file=shown, version=file.as_version())

    @command
    def update_file(self, request: pb.UpdateFileRequest, tx: Transaction) -> pb.UpdateFileResponse:
        project = locked_project(tx, request.project_id, Permission.FILES_WRITE)
        file = read_file(tx, project.id, request.file_id)
        path, syntax, pattern = request.path or file.path, request.syntax or file.syntax, file.placeholder_pattern
        if request.HasField("placeholder_pattern"):
            pattern = request.placeholder_pattern and checked_pattern(request.placeholder_pattern)
        if path != file.path:
            _require_free(tx, project.id, path)
        chosen = file.syntax_chosen or request.HasField("syntax") or request.HasField("placeholder_pattern")
        new_rules = (syntax, pattern) != (file.syntax, file.placeholder_pattern)
        shown = _update(
            tx,
            file.id,
            "path = %s, syntax = %s, placeholder_pattern = %s, syntax_chosen = %s, rules_version = rules_version + %s",
            [path, syntax, pattern, chosen, int(new_rules)],
        )
        tx.audit(
            "file.update",
            "file",
            file.id,
            project_id=project.id,
            moved=path != file.path,
            syntax=syntax,
            rules_changed=new_rules,
        )
        return pb.UpdateFileResponse(file=shown)

    @command
    def delete_file(self, request: pb.DeleteFileRequest, tx: Transaction) -> pb.DeleteFileResponse:
        project = locked_project(tx, request.project_id, Permission.FILES_WRITE)
        file = read_file(tx, project.id, request.file_id)
        active = "SELECT coalesce(json_agg(id), '[]') FROM keys WHERE file_id = files.id AND NOT obsolete"
        shown = _update(tx, file.id, f"deleted_at = now(), withheld_keys = ({active})", [])
        set_obsolete(tx, tx.value("SELECT withheld_keys FROM files WHERE id = %s", [file.id]), True)
        tx.audit("file.delete", "file", file.id, project_id=project.id, version=file.version, keys=file.key_count)
        return pb.DeleteFileResponse(file=shown)

    @command
    def restore_file(self, request: pb.RestoreFileRequest, tx: Transaction) -> pb.RestoreFileResponse:
        project = locked_project(tx, request.project_id, Permission.FILES_WRITE)
        found = tx.execute(
            "SELECT path, withheld_keys FROM files WHERE project_id = %s AND id = %s", [project.id, request.file_id]
        ).fetchone()
        if found is None:
            raise not_found("file")
        path, key_ids = request.path or found[0], found[1]
        if key_ids is None:
            raise ConflictError("file_not_deleted", "Only a deleted file can be restored.")
        _require_free(tx, project.id, path)
        set_obsolete(tx, key_ids, False)
        shown = _update(tx, request.file_id, "path = %s, deleted_at = NULL, withheld_keys = NULL", [path])
        tx.audit("file.restore", "file", shown.id, project_id=project.id, version=shown.version, keys=shown.keys)
        return pb.RestoreFileResponse(file=shown)

    def list_revisions(self, request: pb.ListRevisionsRequest, call: Call) -> pb.ListRevisionsResponse:
        asked = {tag: requested_locale(tag).identity_key for tag in request.locales}
        with call.transaction(snapshot=True) as tx:
            project = permitted_project(tx, request.project_id, Permission.READ)
            locales = asked or {tag: locale for locale, tag in locale_tags(tx, project).items()}
            files = project_files(tx, project.id)
            changes = locale_changes(tx, [file.id for file in files], list(locales.values()))
        response = pb.ListRevisionsResponse()
        for file in files:
            base = file.version + rules_revision(project, file, request.selection)
            revisions = {tag: base + changes.get((file.id, locale), 0) for tag, locale in locales.items()}
            response.files.add(
                file_id=file.id, path=file.path, version=file.version, sha256=file.sha256, revisions=revisions
            )
        return response


def _require_free(tx: Transaction, project_id: str, path: str) -> None:
    if file_at(tx, project_id, path):
        raise ConflictError("path_taken", "Another file has this path. Move that one, or choose another.", field="path")


def _update(tx: Transaction, file_id: str, assignments: str, values: list[object]) -> pb.SourceFile:
    statement = f"UPDATE files SET {assignments}, updated_at = now() WHERE id = %s RETURNING {_SHOWN}"
    [shown] = tx.all(pb.SourceFile, statement, [*values, file_id])
    return shown
