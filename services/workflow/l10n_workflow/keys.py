"""The stored keys of a file."""

from operator import itemgetter

from psycopg.types.json import Json

from l10n_language.values import Value, count_words, texts_of
from l10n_proto.workflow.v1 import keys_pb2 as pb
from l10n_runtime.database import Session
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import Permission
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


_PART = 2000
_RECORDS = """
    json_to_recordset(%(keys)s) AS r (id uuid, identity text, source jsonb, path text, name text, description text,
                                      ordinal boolean, words integer, folded text)
"""


def _write_keys(session: Session, statement: str, keys: list[Keyed], **parameters: object) -> None:
    """In parts, as PostgreSQL needs ten times the size of a JSON document to read it. It stores one during the next."""
    with session.connection.pipeline():
        for start in range(0, len(keys), _PART):
            session.execute(statement, parameters | {"keys": _records(keys[start : start + _PART])})


def _records(keys: list[Keyed]) -> Json:
    return Json(
        [
            {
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
            for key_id, (identity, source, path, name, description, ordinal) in keys
        ]
    )


def store_changes(tx: Transaction, project_id: str, file_id: str, changes: SourceChanges) -> None:
    """The project must be locked."""
    if changes.added:
        _write_keys(
            tx,
            f"""
            INSERT INTO keys
                (project_id, file_id, id, identity, source, path, name, description, ordinal, words, folded)
            SELECT %(project_id)s, %(file_id)s, r.* FROM {_RECORDS}
            """,
            changes.added,
            project_id=project_id,
            file_id=file_id,
        )
    if changes.replaced:
        tx.execute(
            """
            INSERT INTO earlier_sources (key_id, source_revision, source)
            SELECT k.id, k.source_revision, k.source FROM json_array_elements_text(%s) i JOIN keys k ON k.id = i::uuid
            """,
            [Json(list(changes.replaced))],
        )
    if rewritten := changes.changed + changes.restored + changes.redescribed:
        _write_keys(
            tx,
            f"""
            UPDATE keys k
            SET source = r.source, source_revision = k.source_revision + (k.source <> r.source)::integer, path = r.path,
                name = r.name, description = r.description, ordinal = r.ordinal, words = r.words, folded = r.folded
            FROM {_RECORDS} WHERE k.id = r.id
            """,
            rewritten,
        )
    for keys, obsolete in (changes.obsoleted, True), (changes.restored, False):
        if keys:
            set_obsolete(tx, [key_id for key_id, _ in keys], obsolete)
    if changes.replaced:
        outdate_keys(tx, list(changes.replaced), tx.caller.principal_id)


def set_obsolete(session: Session, key_ids: list[str], obsolete: bool) -> None:
    session.execute(
        """
        WITH marked AS (
            UPDATE keys k SET obsolete = %(obsolete)s FROM json_array_elements_text(%(ids)s) i WHERE k.id = i::uuid
            RETURNING k.id)
        UPDATE translations t SET obsolete = %(obsolete)s, unchecked = true FROM marked WHERE t.key_id = marked.id
        """,
        {"obsolete": obsolete, "ids": Json(key_ids)},
    )
