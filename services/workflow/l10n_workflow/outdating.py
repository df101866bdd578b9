"""Marks translations as outdated when what they were made from has changed. The project must be locked."""

from l10n_runtime.database import Session
from l10n_runtime.row_sets import id_array


def _outdate(session: Session, assignments: str, rows: str, parameters: dict[str, object]) -> None:
    """Waivers and sign-offs were given for the old source, so they end."""
    session.execute(
        f"""
        WITH outdated AS (
            UPDATE translations t
            SET state = 'outdated', unchecked = true, waivers = NULL, signoffs = NULL, approval = NULL, {assignments}
            WHERE {rows} RETURNING t.key_id, t.locale, t.revision)
        INSERT INTO history (key_id, locale, action, state, revision, actor_id, at)
        SELECT key_id, locale, 'outdate', 'outdated', revision, %(actor_id)s, now() FROM outdated
        """,
        parameters,
    )


def outdate_keys(session: Session, key_ids: list[str], actor_id: str) -> None:
    """The file's new version raises its revision, so `changes` stays."""
    _outdate(
        session,
        "words = (SELECT words FROM keys WHERE id = t.key_id)",
        "t.key_id = ANY (%(ids)s::uuid[])",
        {"ids": id_array(key_ids), "actor_id": actor_id},
    )


def outdate_project(session: Session, project_id: str) -> None:
    """After a change of source locale."""
    _outdate(
        session,
        "changes = t.changes + 1",
        """
        t.key_id = ANY (ARRAY(SELECT id FROM keys WHERE project_id = %(project_id)s))
        AND (t.state <> 'outdated' OR t.waivers IS NOT NULL)
        """,
        {"project_id": project_id, "actor_id": ""},
    )
