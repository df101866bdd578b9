"""Who may change what at the same time.

Locks nest: project, then locale, then key. A change holds the levels above it shared and its own level alone.
So edits of different strings run together, and no string is judged while its source or its rules are changing.
Whatever a decision rests on must be read after the lock is taken.
"""

from l10n_runtime.database import Session


def _alone(name: str) -> str:
    return f"pg_advisory_xact_lock(hashtextextended({name}, 0))"


def _shared(name: str) -> str:
    return f"pg_advisory_xact_lock_shared(hashtextextended({name}, 0))"


def lock_project(session: Session, project_id: str) -> None:
    """For a change to sources or rules."""
    session.execute(f"SELECT {_alone('%s')}", [project_id])


def lock_locale(session: Session, project_id: str, locale: str) -> None:
    """For a change to many translations. Several locales are taken in the order of their identity keys."""
    session.execute(f"SELECT {_shared('%s')}, {_alone('%s')}", [project_id, project_id + locale])


_LOCK_STRING = f"""
    SELECT project_id, {_shared("project_id::text")}, {_shared("project_id::text || %(locale)s")},
           {_alone("id::text || %(locale)s")}
    FROM keys WHERE id = %(key_id)s
"""


def lock_string(session: Session, key_id: str, locale: str) -> str | None:
    """For a change to one translation. Returns the project's id, or None if there is no such key."""
    project_id: str | None = session.value(_LOCK_STRING, {"key_id": key_id, "locale": locale})
    return project_id
