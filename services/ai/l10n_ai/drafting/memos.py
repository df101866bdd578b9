"""Answers that were paid for but came too late to be written. The next identical request takes one, once."""

from collections.abc import Mapping

from psycopg.types.json import Json

from l10n_ai.drafting.tasks import Task
from l10n_runtime.database import Database, Session


def keep_memos(session: Session, tasks: Mapping[str, Task]) -> None:
    """`tasks` are by fingerprint."""
    rows = [{"fingerprint": key, "texts": task.texts, "request_ids": task.request_ids} for key, task in tasks.items()]
    session.execute(
        """
        INSERT INTO memos (fingerprint, texts, request_ids)
        SELECT * FROM json_to_recordset(%s) AS r (fingerprint text, texts jsonb, request_ids jsonb)
        ORDER BY fingerprint ON CONFLICT DO NOTHING
        """,
        [Json(rows)],
    )


def take_memos(session: Session, fingerprints: list[str]) -> dict[str, tuple[list[str], list[str]]]:
    """The texts and the engine's request ids, by fingerprint."""
    rows = session.execute(
        "DELETE FROM memos WHERE fingerprint = ANY (%s) RETURNING fingerprint, texts, request_ids", [fingerprints]
    )
    return {key: (texts, request_ids) for key, texts, request_ids in rows}


def delete_old_memos(database: Database) -> None:
    for tenant_id in database.tenants_from("tenants_with_old_memos"):
        with database.session(tenant_id) as session:
            session.execute("DELETE FROM memos WHERE created_at < now() - interval '7 days'")
