"""Stored approval requests."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import NotRequired, TypedDict

from l10n_proto.workflow.v1 import approvals_pb2 as pb
from l10n_runtime.database import Parameters, Session
from l10n_runtime.errors import not_found
from l10n_runtime.transaction import Transaction
from l10n_runtime.wire import to_enum

SUBMITTING = "submitting"
PENDING = "pending"
APPROVED = "approved"
REJECTED = "rejected"
CHANGES_REQUESTED = "changes_requested"
TIMED_OUT = "timed_out"
CANCELLED = "cancelled"
FAILED = "failed"

INBOX = "inbox"
FUTEX = "futex"
OPEN_HOURS = 168


class Item(TypedDict):
    """A string as it was when the request was made, and what the decision did to it."""

    key_id: str
    path: str
    revision: int
    source_revision: int
    target_hash: str
    outcome: NotRequired[str]
    changed: NotRequired[str]


@dataclass(frozen=True, slots=True)
class Request:
    id: str
    project_id: str
    file_id: str | None  # None in a request for a licence.
    file_revision: int | None
    locale: str
    tag: str
    source_version: int
    channel: str
    status: str
    item_count: int
    has_more: bool
    review_url: str | None
    requested_by: str
    created_at: datetime
    expires_at: datetime
    expired: bool
    decided_by: str | None
    decided_at: datetime | None
    reason: str | None
    futex_decision_id: str | None
    futex_context_hash: str | None

    @property
    def is_open(self) -> bool:
        return self.status in (SUBMITTING, PENDING)

    @property
    def kind(self) -> str:
        return "translations" if self.file_id else "licence"

    def audit(self, tx: Transaction, event: str, **payload: object) -> None:
        about = {"project_id": self.project_id, "file_id": self.file_id, "locale": self.tag, "kind": self.kind}
        tx.audit(f"approval_request.{event}", "approval_request", self.id, **about, **payload)

    def as_summary(self) -> pb.ApprovalRequest:
        return pb.ApprovalRequest(
            kind=to_enum(pb.ApprovalKind, self.kind),
            channel=to_enum(pb.ApprovalChannel, self.channel),
            status=to_enum(pb.ApprovalStatus, self.status),
            locale=self.tag,
            **{name: getattr(self, name) for name in _SHOWN_AS_STORED},
        )


_NAMES = [field.name for field in fields(Request)]
_SHOWN_AS_STORED = {*_NAMES} & {*pb.ApprovalRequest.DESCRIPTOR.fields_by_name} - {"channel", "status", "locale"}
_COLUMNS = ", ".join("expires_at <= now() AS expired" if name == "expired" else name for name in _NAMES)


def requests_where(session: Session, where: str, parameters: Parameters) -> list[Request]:
    """`where` is SQL about the request `r`, and may end with an order, a limit or a lock."""
    return session.all(Request, f"SELECT {_COLUMNS} FROM approval_requests r WHERE {where}", parameters)


def read_request(session: Session, request_id: str, *, lock: bool = False) -> Request:
    """Whoever also needs the locale's lock takes that one first."""
    if not (found := requests_where(session, "id = %s FOR NO KEY UPDATE" if lock else "id = %s", [request_id])):
        raise not_found("approval request")
    return found[0]


def open_request(session: Session, project_id: str, locale: str, file_id: str | None) -> Request | None:
    where = """
        project_id = %s AND locale = %s AND file_id IS NOT DISTINCT FROM %s::uuid
        AND status IN ('submitting', 'pending')
    """
    return next(iter(requests_where(session, where, [project_id, locale, file_id])), None)


def read_contents(session: Session, request_id: str) -> tuple[str, list[Item]]:
    """The context and the items, which are too large to read with every request."""
    [(context, items)] = session.execute("SELECT context, items FROM approval_requests WHERE id = %s", [request_id])
    return context, items


def shown_request(session: Session, request_id: str) -> pb.ApprovalRequest:
    shown = read_request(session, request_id).as_summary()
    shown.context, items = read_contents(session, request_id)
    shown.items.extend(
        pb.ApprovalItem(
            key=item["path"],
            key_id=item["key_id"],
            path=item["path"],
            revision=item["revision"],
            targetHash=item["target_hash"],
            outcome=to_enum(pb.ItemOutcome, item.get("outcome")) or None,
            changed=to_enum(pb.ItemChange, item.get("changed")) or None,
        )
        for item in items
    )
    return shown
