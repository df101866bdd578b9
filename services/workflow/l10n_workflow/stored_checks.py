"""Keeps the stored QA results current, lazily: a change of rules only marks them stale, and a reader redoes them.

So a glossary edit is instant in a project of any size. Reviews and approvals never rely on stored results.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from psycopg.types.json import Json

from l10n_language.locales import Locale
from l10n_runtime.database import Session
from l10n_runtime.errors import unavailable
from l10n_runtime.row_sets import BY_ID, looked_up, update_rows
from l10n_runtime.transaction import Call, Transaction
from l10n_workflow.files import File, read_file
from l10n_workflow.judging import judge, rules_for, rules_stamp
from l10n_workflow.locks import lock_locale
from l10n_workflow.projects import Project, read_project
from l10n_workflow.strings import read_strings

Result = TypeVar("Result")


class _StaleError(Exception):
    def __init__(self, project_id: str, locale: Locale, file_ids: list[str]) -> None:
        self.project_id, self.locale, self.file_ids = project_id, locale, file_ids


def require_current_checks(session: Session, project: Project, files: Sequence[File], locale: Locale) -> None:
    """Call this inside `read_checked`, before using `failed_checks` or `blocked`."""
    if stale := _stale(session, project, files, locale):
        raise _StaleError(project.id, locale, list(stale))


def read_checked(call: Call, read: Callable[[Transaction], Result]) -> Result:
    """Runs `read` on a snapshot. If it finds stale results, redoes them and runs it again."""
    while call.seconds_left > 0:
        try:
            with call.transaction(snapshot=True) as tx:
                return read(tx)
        except _StaleError as stale:
            for file_id in stale.file_ids:  # One at a time, so that writers get their turn, and progress is kept.
                with call.transaction() as tx:
                    lock_locale(tx, stale.project_id, stale.locale.identity_key)
                    project = read_project(tx, stale.project_id)
                    refresh_checks(tx, project, [read_file(tx, project.id, file_id)], stale.locale)
    raise unavailable("workflow service")


def _stale(session: Session, project: Project, files: Sequence[File], locale: Locale) -> dict[str, bool]:
    """For each file with stale results, whether that is all of them."""
    rows = session.execute(
        f"""
        SELECT l.file_id, l.checked_under <> s.value::integer
        FROM {BY_ID} s, {looked_up("file_locales", "file_id = s.key AND locale = %s")} l
        WHERE l.checked_under <> s.value::integer
           OR (SELECT true FROM translations WHERE file_id = l.file_id AND locale = l.locale AND unchecked LIMIT 1)
        """,
        [Json({file.id: rules_stamp(project, file) for file in files}), locale.identity_key],
    )
    return dict(rows.fetchall())


def refresh_checks(session: Session, project: Project, files: Sequence[File], locale: Locale) -> None:
    """The locale must be locked."""
    stale = _stale(session, project, files, locale)
    for file in files:
        if file.id not in stale:
            continue
        rules = rules_for(session, project, file, locale)
        where = "k.file_id = %(file_id)s AND " + ("t.revision > 0" if stale[file.id] else "t.unchecked")
        differing = {
            string.key_id: {"failed_checks": verdict.failed_checks, "blocked": bool(verdict.blocking)}
            for string in read_strings(session, locale.identity_key, where, file_id=file.id)
            for verdict in [judge(string, rules)]
            if (verdict.failed_checks, bool(verdict.blocking)) != (string.failed_checks, string.blocked)
        }
        columns = {"failed_checks": "text", "blocked": "boolean"}
        update_rows(session, "translations", "key_id", columns, differing, locale=locale.identity_key)
        session.execute(
            """
            WITH unchanged AS (
                UPDATE translations SET unchecked = false
                WHERE file_id = %(file_id)s AND locale = %(locale)s AND unchecked)
            UPDATE file_locales SET checked_under = %(stamp)s WHERE file_id = %(file_id)s AND locale = %(locale)s
            """,
            {"file_id": file.id, "locale": locale.identity_key, "stamp": rules_stamp(project, file)},
        )
