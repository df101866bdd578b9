"""What a team adds to a key: context for translators, limits on length, and a class. It outlasts uploads."""

from l10n_proto.workflow.v1 import guidance_pb2 as pb
from l10n_runtime.database import Session
from l10n_runtime.errors import UnprocessableError
from l10n_runtime.permissions import Permission
from l10n_runtime.row_sets import id_array, update_rows
from l10n_runtime.rpc_server import command, query
from l10n_runtime.transaction import Transaction
from l10n_runtime.wire import from_enum, optional, to_enum
from l10n_workflow.files import permitted_file, read_file
from l10n_workflow.projects import locked_project

CONTEXT_COLUMNS = {"context": "text", "min_length": "integer", "max_length": "integer", "key_class": "text"}


class KeyContextService:
    proto = pb

    @query
    def get_key_context(self, request: pb.GetKeyContextRequest, tx: Transaction) -> pb.GetKeyContextResponse:
        _, file = permitted_file(tx, request.project_id, request.file_id, Permission.READ)
        has_any = "(description <> '' OR num_nonnulls(context, min_length, max_length, key_class) > 0)"
        return pb.GetKeyContextResponse(keys=_entries(tx, f"file_id = %s AND NOT obsolete AND {has_any}", file.id))

    @command
    def set_key_context(self, request: pb.SetKeyContextRequest, tx: Transaction) -> pb.SetKeyContextResponse:
        project = locked_project(tx, request.project_id, Permission.FILES_WRITE)
        file = read_file(tx, project.id, request.file_id)
        stored = {
            path: rest
            for path, *rest in tx.bulk(
                "path, id, min_length, max_length, key_class",
                "FROM keys WHERE file_id = %s AND NOT obsolete AND path = ANY (%s)",
                [file.id, [entry.path for entry in request.keys]],
            )
        }
        rows, classes, changes_verdicts = {}, {}, False
        for index, entry in enumerate(request.keys):
            _check(entry, f"keys.{index}", known=entry.path in stored)
            key_id, *before = stored[entry.path]
            limits = {name: optional(entry, name) for name in ("min_length", "max_length")}
            limits["key_class"] = from_enum(pb.KeyClass, entry.key_class) or None
            changes_verdicts |= before != list(limits.values())
            rows[key_id] = {"context": optional(entry, "context")} | limits
            if limits["key_class"] != before[-1]:  # It decides who must approve the key, so the log names each change.
                classes[key_id] = limits["key_class"]
        update_rows(tx, "keys", "id", CONTEXT_COLUMNS, rows)
        if changes_verdicts:
            tx.execute("UPDATE files SET rules_version = rules_version + 1 WHERE id = %s", [file.id])
        tx.audit("key_context.set", "file", file.id, project_id=project.id, keys=len(rows), classes=classes)
        return pb.SetKeyContextResponse(file=file.id, keys=_entries(tx, "id = ANY (%s::uuid[])", id_array(rows)))


def _check(entry: pb.KeyContext, place: str, *, known: bool) -> None:
    if not known:
        raise UnprocessableError("key_unknown", "The file has no active key with this path.", field=f"{place}.path")
    if entry.max_length and entry.min_length > entry.max_length:
        raise UnprocessableError("length_range", "min_length is more than max_length.", field=f"{place}.min_length")
    if entry.context != entry.context.strip():
        raise UnprocessableError("context_invalid", "Remove the whitespace at either end.", field=f"{place}.context")


def _entries(session: Session, where: str, parameter: object) -> list[pb.KeyContext]:
    rows = session.bulk(
        "path, coalesce(context, nullif(description, '')), min_length, max_length, key_class",
        f'FROM keys WHERE {where} ORDER BY path COLLATE "C"',
        [parameter],
    )
    return [
        pb.KeyContext(
            path=path,
            context=context,
            min_length=shortest,
            max_length=longest,
            key_class=to_enum(pb.KeyClass, key_class) or None,
        )
        for path, context, shortest, longest, key_class in rows
    ]
