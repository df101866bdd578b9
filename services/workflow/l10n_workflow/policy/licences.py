"""Licences: what earns one, and what ends it. A change to one needs its locale's lock.

Time passes and strings change without a word to the licence, so whoever reads an active one works out whether it has
lapsed. `read_licences` always does, and `record_lapse` then makes that final.
"""

from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta

from l10n_proto.workflow.v1 import policy_pb2 as pb
from l10n_runtime.database import Parameters, Session
from l10n_runtime.row_sets import looked_up
from l10n_runtime.transaction import Transaction
from l10n_runtime.wire import to_enum

REQUESTED = "requested"
ACTIVE = "active"
LAPSED = "lapsed"
SAMPLE_FAILED = "sample_failed"

LIFETIME = timedelta(days=30)
MAX_CORRECTED_PERCENT = 5
MAX_CHANGED_PERCENT = 10


@dataclass(frozen=True, slots=True)
class Licence:
    id: str
    project_id: str
    locale: str
    tag: str
    state: str
    sample_size: int
    corrections: int
    meaning_errors: int
    sample_ref: str
    approval_request_id: str | None
    futex_decision_id: str | None
    decided_by: str | None
    decided_at: datetime | None
    created_at: datetime
    expires_at: datetime | None
    source_locale_changed_at: datetime | None
    lapsed_at: datetime | None
    lapse_reason: str | None
    prose_keys: int | None
    prose_changed_since_grant: int | None
    read_at: datetime

    @property
    def lapse_is_unrecorded(self) -> bool:
        return self.state == ACTIVE and self.lapse_reason is not None

    def audit(self, tx: Transaction, event: str, **payload: object) -> None:
        about = {"project_id": self.project_id, "locale": self.tag, "approval_request_id": self.approval_request_id}
        tx.audit(f"licence.{event}", "licence", self.id, **about, **payload)

    def as_message(self) -> pb.Licence:
        return pb.Licence(
            locale=self.tag,
            state=to_enum(pb.LicenceState, LAPSED if self.lapse_reason else self.state),
            lapse_reason=to_enum(pb.LapseReason, self.lapse_reason) or None,
            **{name: getattr(self, name) for name in _SHOWN_AS_STORED},
        )


_NAMES = [field.name for field in fields(Licence)]
_SHOWN_AS_STORED = {*_NAMES} & {*pb.Licence.DESCRIPTOR.fields_by_name} - {"locale", "state", "lapse_reason"}
_EXPRESSIONS = {name: f"r.{name}" for name in ("futex_decision_id", "decided_by", "decided_at")} | {
    "read_at": "clock_timestamp() AS read_at"
}
_SELECT = f"""
    SELECT {", ".join(_EXPRESSIONS.get(name, f"l.{name}") for name in _NAMES)}
    FROM licences l LEFT JOIN approval_requests r ON r.id = l.approval_request_id
"""
_TRANSLATED = f"keys k, {looked_up('translations', 'key_id = k.id AND locale = %(locale)s')} t"
_AS_GRANTED = looked_up("licensed_revisions", "licence_id = %(id)s AND key_id = k.id")


def sample_passes(size: int, corrections: int, meaning_errors: int) -> bool:
    return meaning_errors == 0 and corrections * 100 <= size * MAX_CORRECTED_PERCENT


def read_licences(session: Session, where: str, parameters: Parameters) -> list[Licence]:
    """Oldest first. `where` is SQL about the licence `l`."""
    found = session.all(Licence, f"{_SELECT} WHERE {where} ORDER BY l.id", parameters)
    return [_assessed(session, licence) if licence.state == ACTIVE else licence for licence in found]


def active_licence(session: Session, project_id: str, locale: str) -> Licence | None:
    """The one that is stored as active, whose lapse may be unrecorded."""
    found = read_licences(session, "l.project_id = %s AND l.locale = %s AND l.state = 'active'", [project_id, locale])
    return found[0] if found else None


def _assessed(session: Session, licence: Licence) -> Licence:
    [(prose, changed)] = session.execute(
        f"""
        SELECT count(*), count(*) FILTER (
            WHERE (g.revision, g.source_revision) IS DISTINCT FROM (t.revision, k.source_revision))
        FROM {_TRANSLATED} LEFT JOIN {_AS_GRANTED} g ON true
        WHERE k.project_id = %(project_id)s AND k.key_class = 'prose' AND NOT k.obsolete
        """,
        {"id": licence.id, "project_id": licence.project_id, "locale": licence.locale},
    )
    assert licence.expires_at is not None
    lapses = []
    if licence.source_locale_changed_at is not None:
        lapses.append((licence.source_locale_changed_at, "source_locale_changed"))
    if licence.expires_at <= licence.read_at:
        lapses.append((licence.expires_at, "expired"))
    if changed * 100 > prose * MAX_CHANGED_PERCENT:
        lapses.append((licence.read_at, "prose_changed"))
    lapsed_at, reason = min(lapses) if lapses else (None, None)
    return replace(
        licence, prose_keys=prose, prose_changed_since_grant=changed, lapsed_at=lapsed_at, lapse_reason=reason
    )


def record_lapse(tx: Transaction, licence: Licence, reason: str | None = None) -> None:
    """Ends an active licence, for `reason` unless it had lapsed already."""
    reason = licence.lapse_reason or reason
    counts = {"prose_keys": licence.prose_keys, "prose_changed_since_grant": licence.prose_changed_since_grant}
    tx.execute(
        """
        WITH forgotten AS (DELETE FROM licensed_revisions WHERE licence_id = %(id)s)
        UPDATE licences
        SET state = 'lapsed', lapse_reason = %(reason)s, lapsed_at = %(at)s, prose_keys = %(prose_keys)s,
            prose_changed_since_grant = %(prose_changed_since_grant)s
        WHERE id = %(id)s
        """,
        {"id": licence.id, "reason": reason, "at": licence.lapsed_at or licence.read_at, **counts},
    )
    licence.audit(tx, "lapsed", lapse_reason=reason, **counts)


def settle_licence(tx: Transaction, approval_request_id: str, *, granted: bool) -> None:
    [licence] = read_licences(tx, "l.approval_request_id = %s", [approval_request_id])
    if not granted:
        tx.execute("UPDATE licences SET state = 'refused' WHERE id = %s", [licence.id])
        licence.audit(tx, "refused", futex_decision_id=licence.futex_decision_id)
        return
    if earlier := active_licence(tx, licence.project_id, licence.locale):
        record_lapse(tx, earlier, "superseded")
    assert licence.decided_at is not None
    tx.execute(
        f"""
        WITH granted AS (UPDATE licences SET state = 'active', expires_at = %(expires_at)s WHERE id = %(id)s)
        INSERT INTO licensed_revisions (licence_id, key_id, revision, source_revision)
        SELECT %(id)s, k.id, t.revision, k.source_revision FROM {_TRANSLATED} WHERE k.project_id = %(project_id)s
        """,
        {
            "id": licence.id,
            "project_id": licence.project_id,
            "locale": licence.locale,
            "expires_at": licence.decided_at + LIFETIME,
        },
    )
    licence.audit(tx, "activated", futex_decision_id=licence.futex_decision_id)


def source_locale_changed(session: Session, project_id: str) -> None:
    """Dooms the project's active and requested licences. The project must be locked."""
    session.execute(
        """
        UPDATE licences SET source_locale_changed_at = now()
        WHERE project_id = %s AND state IN ('requested', 'active') AND source_locale_changed_at IS NULL
        """,
        [project_id],
    )
