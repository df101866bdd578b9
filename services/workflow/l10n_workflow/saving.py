"""Writes what an editor changed, in the same few statements however many strings there are."""

from collections.abc import Mapping

from psycopg.types.json import Json

from l10n_language.locales import Locale
from l10n_proto.workflow.v1.memory_pb2 import ApprovalChange
from l10n_runtime.row_sets import declared
from l10n_runtime.transaction import Transaction
from l10n_workflow.files import File
from l10n_workflow.judging import rules_stamp
from l10n_workflow.keys import fold
from l10n_workflow.memory_feed import approval_change, publish_approvals
from l10n_workflow.projects import Project
from l10n_workflow.states import UNTRANSLATED
from l10n_workflow.strings import String

_COLUMNS = {
    "key_id": "uuid",
    "file_id": "uuid",
    "value": "jsonb",
    "folded": "text",
    "state": "text",
    "origin": "text",
    "revision": "integer",
    "source_revision": "integer",
    "changes": "integer",
    "words": "integer",
    "failed_checks": "text",
    "blocked": "boolean",
    "waivers": "jsonb",
    "signoffs": "jsonb",
    "approval": "jsonb",
    "last_approved": "jsonb",
}
_INSERT = f"""
    INSERT INTO translations (locale, updated_by, updated_at, {", ".join(_COLUMNS)})
    SELECT %(locale)s, %(actor_id)s, %(now)s, r.* FROM json_to_recordset(%(rows)s)
        AS r ({declared(_COLUMNS)})
"""
_UPDATE = f"""
    {_INSERT} ON CONFLICT (key_id, locale, tenant_id) DO UPDATE
    SET {", ".join(f"{name} = excluded.{name}" for name in [*_COLUMNS, "unchecked", "updated_by", "updated_at"][2:])}
"""
_HISTORY = """
    INSERT INTO history (locale, actor_id, at, key_id, action, state, revision, value, origin, reason)
    SELECT %(locale)s, %(actor_id)s, %(now)s, r.* FROM json_to_recordset(%(history)s)
        AS r (key_id uuid, action text, state text, revision integer, value jsonb, origin text, reason text)
"""
_FILE_LOCALES = """
    INSERT INTO file_locales (file_id, locale, tag, checked_under)
    SELECT key::uuid, %(locale)s, %(tag)s, value::integer FROM json_each_text(%(stamps)s) ON CONFLICT DO NOTHING
"""


class Changes:
    def __init__(self) -> None:
        # Each changed string, with the state that it had before the first change.
        self.strings: dict[str, tuple[String, str]] = {}
        self._history: list[dict[str, object]] = []
        self._approvals: dict[str, ApprovalChange] = {}

    def note(self, string: String, action: str, before: str, reason: str) -> None:
        self.strings.setdefault(string.key_id, (string, before))
        entry = {"key_id": string.key_id, "action": action, "state": string.state, "revision": string.revision}
        if action == "write":
            entry |= {"value": string.value, "origin": string.origin}
        self._history.append(entry | {"reason": reason} if reason else entry)
        if (change := approval_change(string, action)) is not None:
            self._approvals[string.key_id] = change

    def save(self, tx: Transaction, project: Project, files: Mapping[str, File], locale: Locale, now: str) -> None:
        shared = {"locale": locale.identity_key, "actor_id": tx.caller.principal_id, "now": now}
        new = [string for string, before in self.strings.values() if before == UNTRANSLATED]
        known = [string for string, before in self.strings.values() if before != UNTRANSLATED]
        if new:
            stamps = {file_id: rules_stamp(project, files[file_id]) for file_id in {string.file_id for string in new}}
            tx.execute(_FILE_LOCALES, shared | {"tag": locale.content_form, "stamps": Json(stamps)})
        history = self._history
        for statement, strings in (_INSERT, new), (_UPDATE, known):
            if strings:
                rows = {"rows": Json([*map(_row, strings)]), "history": Json(history)}
                tx.execute(f"WITH noted AS ({_HISTORY}) {statement}", shared | rows)
                history = []
        publish_approvals(tx, project, locale, now, self._approvals.values())


def _row(string: String) -> dict[str, object]:
    assert string.value is not None
    return {
        "key_id": string.key_id,
        "file_id": string.file_id,
        "value": string.value,
        "folded": fold(string.value),
        "state": string.state,
        "origin": string.origin,
        "revision": string.revision,
        "source_revision": string.made_from_revision,
        "changes": string.changes,
        "words": string.words,
        "failed_checks": string.failed_checks,
        "blocked": string.blocked,
        "waivers": string.waivers,
        "signoffs": string.signoffs,
        "approval": string.approval,
        "last_approved": string.last_approved,
    }
