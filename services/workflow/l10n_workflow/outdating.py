"""Marks translations as outdated when what they were made from has changed. The project must be locked."""

from psycopg.types.json import Json

from l10n_runtime.database import Session


def _outdate(session: Session, assignments: str, rows: str, parameters: dict[str, object]) -> None:
    """Waivers and sign-offs were given for the old source, so they end."""
    session.execute(
        f"""
        WITH outdated AS (
            UPDATE translations t
            SET state = 'outdated', unchecked = true, waivers = NULL, signoffs = NULL, approval = NULL, {assignments}
            {rows} RETURNING t.key_id, t.locale, t.revision)
        INSERT INTO history (key_id, locale, action, state, revision, actor_id, at)
        SELECT key_id, locale, 'outdate', 'outdated', revision, %(actor_id)s, now() FROM outdated
        """,
        parameters,
    )


def outdate_keys(session: Session, key_ids: list[str], actor_id: str) -> None:
    """The file's new version raises its revision, so `changes` stays."""
    _outdate(
        session,
        "words = k.words",
        "FROM json_array_elements_text(%(ids)s) i JOIN keys k ON k.id = i::uuid WHERE t.key_id = k.id",
        {"ids": Json(key_ids), "actor_id": actor_id},
    )


def outdate_project(session: Session, project_id: str) -> None:
    """After a change of source locale."""
    _outdate(
        session,
        "changes = t.changes + 1",
        "FROM files f WHERE f.project_id = %(project_id)s AND t.file_id = f.id AND t.state <> 'outdated'",
        {"project_id": project_id, "actor_id": ""},
    )
