"""The stored keys of a file."""

from operator import itemgetter

from psycopg.types.json import Json

from l10n_language.values import Value, count_words, texts_of
from l10n_proto.workflow.v1 import keys_pb2 as pb
from l10n_runtime.database import Session
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import Permission
from l10n_runtime.row_sets import declared, id_array, update_rows
from l10n_runtime.rpc_server import query
from l10n_runtime.transaction import Transaction
from l10n_runtime.wire import to_forms
from l10n_workflow.outdating import outdate_keys
from l10n_workflow.projects import permitted_project
from l10n_workflow.source_changes import Keyed, SourceChanges, SourceKey, StoredKey


class KeyService:
    proto = pb

    @query
    def list_keys(self, request: pb.ListKeysRequest, tx: Transaction) -> pb.ListKeysResponse:
        project = permitted_project(tx, request.project_id, Permission.READ)
        found = tx.bulk(
            "id, file_id, path, source",
            "FROM keys WHERE project_id = %(project)s AND id > %(after)s AND NOT obsolete ORDER BY id LIMIT %(limit)s",
            {"project": project.id} | page_parameters(request.page),
        )
        rows, next_cursor = cut_page(found, request.page, itemgetter(0))
        return pb.ListKeysResponse(keys=[key_message(*row) for row in rows], next_cursor=next_cursor)


def key_message(key_id: str, file_id: str, path: str, source: Value) -> pb.StringKey:
    if isinstance(source, str):
        return pb.StringKey(id=key_id, file_id=file_id, path=path, source=source)
    return pb.StringKey(id=key_id, file_id=file_id, path=path, plural=True, forms=to_forms(source))


def fold(value: Value, path: str = "") -> str:
    """What a search looks in. PostgreSQL folds letter case only as far as the database's locale knows it."""
    return (f"{path}\n{value}" if isinstance(value, str) else "\n".join([path, *texts_of(value)])).casefold()


def stored_keys(session: Session, file_id: str) -> list[StoredKey]:
    rows = session.bulk(
        "id, obsolete, identity, source, path, name, description, ordinal", "FROM keys WHERE file_id = %s", [file_id]
    )
    return [StoredKey(row[0], row[1], SourceKey._make(row[2:])) for row in rows]


_COLUMNS = {
    "identity": "text",
    "source": "jsonb",
    "path": "text",
    "name": "text",
    "description": "text",
    "ordinal": "boolean",
    "words": "integer",
    "folded": "text",
}
_INSERT = f"""
    INSERT INTO keys (project_id, file_id, id, {", ".join(_COLUMNS)})
    SELECT %s, %s, r.* FROM json_to_recordset(%s) AS r (id uuid, {declared(_COLUMNS)})
"""
_PART = 2000  # PostgreSQL needs ten times the size of a JSON document to read it.


def _parts(keys: list[Keyed]) -> list[list[Keyed]]:
    return [keys[start : start + _PART] for start in range(0, len(keys), _PART)]


def _row(key_id: str, key: SourceKey) -> dict[str, object]:
    identity, source, path, name, description, ordinal = key
    return {
        "id": key_id,
        "identity": identity,
        "source": source,
        "path": path,
        "name": name,
        "description": description,
        "ordinal": ordinal,
        "words": count_words(source),
        "folded": fold(source, path),
    }


def store_changes(tx: Transaction, project_id: str, file_id: str, changes: SourceChanges) -> None:
    """The project must be locked."""
    with tx.connection.pipeline():  # PostgreSQL stores one part while the next is prepared.
        for part in _parts(changes.added):
            tx.execute(_INSERT, [project_id, file_id, Json([_row(key_id, key) for key_id, key in part])])
    if changes.replaced:
        tx.execute(
            """
            WITH replaced AS (
                UPDATE keys SET source_revision = source_revision + 1 WHERE id = ANY (%s::uuid[])
                RETURNING id, source_revision, source)
            INSERT INTO earlier_sources (key_id, source_revision, source)
            SELECT id, source_revision - 1, source FROM replaced
            """,
            [id_array(changes.replaced)],
        )
    for part in _parts(changes.changed + changes.restored + changes.redescribed):
        update_rows(tx, "keys", "id", _COLUMNS, {key_id: _row(key_id, key) for key_id, key in part})
    for keys, obsolete in (changes.obsoleted, True), (changes.restored, False):
        if keys:
            set_obsolete(tx, [key_id for key_id, _ in keys], obsolete)
    if changes.replaced:
        outdate_keys(tx, list(changes.replaced), tx.caller.principal_id)


def set_obsolete(session: Session, key_ids: list[str], obsolete: bool) -> None:
    session.execute(
        """
        WITH marked AS (UPDATE keys SET obsolete = %(obsolete)s WHERE id = ANY (%(ids)s::uuid[]))
        UPDATE translations SET obsolete = %(obsolete)s, unchecked = true WHERE key_id = ANY (%(ids)s::uuid[])
        """,
        {"obsolete": obsolete, "ids": id_array(key_ids)},
    )
