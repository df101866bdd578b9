"""Takes a request from being recorded to being closed, through any crash on the way.

A request for an outside decider is committed as `submitting` before it is sent, and no transaction is open while the
decider is called. Every request that is not finished with has a `check_at`, at which some replica's sweep takes it up.
"""

import hashlib
from collections.abc import Callable
from typing import TypeVar

from google.protobuf.message import Message
from psycopg.types.json import Json

from l10n_proto.workflow.v1.approvals_pb2 import APPROVAL_STATUS_SUBMITTING, ApprovalRequest
from l10n_runtime import logs
from l10n_runtime.errors import UnavailableError
from l10n_runtime.idempotency import still_running
from l10n_runtime.ids import new_id
from l10n_runtime.service import Runtime
from l10n_runtime.transaction import Call, Transaction
from l10n_workflow.approvals import requests
from l10n_workflow.approvals.batches import Proposal
from l10n_workflow.approvals.deciders import DeciderUnavailableError, Decision, OutsideDecider, Ticket
from l10n_workflow.approvals.requests import Request, read_contents, read_request
from l10n_workflow.approvals.settlement import settle, settling
from l10n_workflow.editor import Editor
from l10n_workflow.projects import source_version

# How long the call that recorded a request has for submitting it, before a sweep takes it to have crashed.
_SUBMISSION_SECONDS = 30
# For each tenant in one sweep, so that the others get their turn.
_SWEPT_AT_ONCE = 50
Reply = TypeVar("Reply", bound=Message)


class Desk:
    def __init__(self, runtime: Runtime, outside: OutsideDecider, channel: str, poll_seconds: float) -> None:
        """`channel` is where new requests go. An open one stays where it went."""
        self._runtime, self._outside, self._channel, self._poll_seconds = runtime, outside, channel, poll_seconds

    @property
    def sends_outside(self) -> bool:
        return self._channel != requests.INBOX

    def record(self, editor: Editor, proposal: Proposal) -> str:
        """Stores a new request, and returns its id. The editor's lock covers the check that none is open."""
        tx, request_id, in_inbox = editor.tx, new_id(), not self.sends_outside
        columns = {
            "id": request_id,
            "project_id": editor.project.id,
            "file_id": proposal.file_id,
            "file_revision": proposal.file_revision,
            "locale": editor.locale.identity_key,
            "tag": editor.locale.content_form,
            "source_version": source_version(tx, editor.project.id),
            "channel": self._channel,
            "status": requests.PENDING if in_inbox else requests.SUBMITTING,
            "item_count": len(proposal.items),
            "has_more": proposal.has_more,
            "items": Json(proposal.items),
            "context": proposal.context,
            "review_url": proposal.review_url,
            "requested_by": tx.caller.principal_id,
        }
        open_seconds = requests.OPEN_HOURS * 3600
        tx.execute(
            f"""
            INSERT INTO approval_requests (expires_at, check_at, {", ".join(columns)})
            VALUES (now() + make_interval(secs => %s), now() + make_interval(secs => %s){", %s" * len(columns)})
            """,
            [open_seconds, open_seconds if in_inbox else _SUBMISSION_SECONDS, *columns.values()],
        )
        request = read_request(tx, request_id)
        digest = hashlib.sha256(proposal.context.encode()).hexdigest()
        request.audit(
            tx, "created", item_count=request.item_count, revision=request.file_revision, context_sha256=digest
        )
        if in_inbox:
            request.audit(tx, "submitted", channel=request.channel, futex_decision_id=None)
        return request_id

    def raise_once(
        self,
        call: Call,
        reply_type: type[Reply],
        create: Callable[[Transaction], Reply],
        unsent: Callable[[Reply], str | None],
        show: Callable[[Transaction, str], Reply],
    ) -> Reply:
        """Like `Call.once`, for an effect that may record a request, which is then submitted.

        `unsent` is the id of the request that a reply shows as not yet submitted, and `show` makes that reply anew.
        """
        with call.transaction() as tx:
            if (reply := call.replay(tx, reply_type)) is not None:
                if (request_id := unsent(reply)) is None:
                    return reply
                status = read_request(tx, request_id).status
                if status == requests.SUBMITTING:
                    raise still_running()
                if status != requests.FAILED:  # A sweep has finished what the first attempt began.
                    return _remembered(call, tx, show(tx, request_id))
            reply = _remembered(call, tx, create(tx))
        if (request_id := unsent(reply)) is None:
            return reply
        self._submit(call, request_id)
        with call.transaction() as tx:
            if read_request(tx, request_id).status == requests.FAILED:
                detail = "Futex did not take the request, which is recorded as failed. Nothing was approved."
                raise UnavailableError("futex_unavailable", detail, headers={"Retry-After": "30"})
            return _remembered(call, tx, show(tx, request_id))

    def follow(self, call: Call, request: Request) -> bool:
        """Reads the decision from the outside decider, and settles it if it is made. Returns whether it is."""
        assert request.futex_decision_id is not None
        if (decision := self._outside.read(request.futex_decision_id)) is not None:
            _close(call, request, decision)
        return decision is not None

    def sweep(self) -> None:
        """Resubmits after a crash, polls, expires and withdraws."""
        for tenant_id in self._runtime.database.tenants_from("tenants_with_due_requests"):
            for _ in range(_SWEPT_AT_ONCE):
                call = self._runtime.own_call(tenant_id)
                if (request := self._claim(call)) is None:
                    break
                with logs.failure_logged("approval_sweep_failed", approval_request_id=request.id):
                    self._attend_to(call, request)

    def _claim(self, call: Call) -> Request | None:
        """Putting off `check_at` keeps other replicas away, and brings the request back if this one dies."""
        with call.transaction() as tx:
            request_id = tx.value(
                """
                UPDATE approval_requests
                SET check_at = now() + make_interval(secs => CASE status WHEN 'submitting' THEN %s ELSE %s END)
                WHERE id = (SELECT id FROM approval_requests WHERE check_at <= now()
                            ORDER BY check_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
                RETURNING id
                """,
                [_SUBMISSION_SECONDS, self._poll_seconds],
            )
            return read_request(tx, request_id) if request_id else None

    def _attend_to(self, call: Call, request: Request) -> None:
        if not request.is_open:
            self._withdraw(call, request)
            return
        if request.futex_decision_id:
            try:
                if self.follow(call, request):
                    return
            except DeciderUnavailableError as error:
                _log_outage(request, error)
        if request.expired:
            _close(call, request, Decision(requests.TIMED_OUT), withdraw=True)
        elif request.status == requests.SUBMITTING:
            self._submit(call, request.id)

    def _submit(self, call: Call, request_id: str) -> None:
        with call.transaction() as tx:
            request, (context, _) = read_request(tx, request_id), read_contents(tx, request_id)
        try:
            ticket = self._outside.submit(request, context)
        except DeciderUnavailableError as error:
            _log_outage(request, error)
            _close(call, request, Decision(requests.FAILED))
        else:
            with call.transaction() as tx:
                self._keep_ticket(tx, read_request(tx, request_id, lock=True), ticket)

    def _keep_ticket(self, tx: Transaction, request: Request, ticket: Ticket) -> None:
        """A request that was closed while it was being sent stays closed, and is withdrawn by the next sweep."""
        if request.futex_decision_id is not None:
            return
        status, wait = (requests.PENDING, self._poll_seconds) if request.is_open else (request.status, 0)
        tx.execute(
            """
            UPDATE approval_requests
            SET status = %s, futex_decision_id = %s, futex_context_hash = %s,
                check_at = now() + make_interval(secs => %s)
            WHERE id = %s
            """,
            [status, ticket.decision_id, ticket.context_hash, wait, request.id],
        )
        request.audit(tx, "submitted", channel=request.channel, futex_decision_id=ticket.decision_id)

    def _withdraw(self, call: Call, request: Request) -> None:
        """Tried once. It is a courtesy: whatever is decided there later has no effect here."""
        with call.transaction() as tx:
            tx.execute("UPDATE approval_requests SET check_at = NULL WHERE id = %s", [request.id])
        assert request.futex_decision_id is not None
        try:
            self._outside.withdraw(request.futex_decision_id)
        except DeciderUnavailableError as error:
            _log_outage(request, error)


def unsent_id(shown: ApprovalRequest) -> str | None:
    return shown.id if shown.status == APPROVAL_STATUS_SUBMITTING else None


def _close(call: Call, seen: Request, decision: Decision, *, withdraw: bool = False) -> None:
    """Unless the request has moved on since it was seen."""
    with call.transaction() as tx, settling(tx, seen.id, None) as (editor, request):
        if request.is_open and request.status == seen.status:
            settle(editor, request, decision, withdraw=withdraw)


def _remembered(call: Call, tx: Transaction, reply: Reply) -> Reply:
    if idempotency := call.idempotency:
        idempotency.record(tx, reply.SerializeToString())
    return reply


def _log_outage(request: Request, error: DeciderUnavailableError) -> None:
    logs.log("futex_unavailable", approval_request_id=request.id, cause=str(error))
