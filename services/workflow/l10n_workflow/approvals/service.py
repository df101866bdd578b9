"""Raising, reading, deciding and cancelling approval requests."""

from operator import attrgetter

from psycopg.types.json import Json

from l10n_proto.api.v1.common_pb2 import Page
from l10n_proto.workflow.v1 import approvals_pb2 as pb
from l10n_runtime.errors import ConflictError
from l10n_runtime.locales import requested_locale
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import TEMPLATES, Permission
from l10n_runtime.rpc_server import command, only_from, query
from l10n_runtime.transaction import Call, Transaction
from l10n_runtime.wire import from_enum, optional
from l10n_workflow.approvals import requests
from l10n_workflow.approvals.batches import propose_translations
from l10n_workflow.approvals.deciders import Decision
from l10n_workflow.approvals.desk import Desk, unsent_id
from l10n_workflow.approvals.requests import Request, open_request, read_request, requests_where, shown_request
from l10n_workflow.approvals.settlement import settle, settling
from l10n_workflow.approvals.webhooks import Webhooks
from l10n_workflow.editor import editing_many
from l10n_workflow.projects import permitted_project

_STATUS_AFTER = {
    pb.APPROVAL_DECISION_APPROVE: requests.APPROVED,
    pb.APPROVAL_DECISION_REJECT: requests.REJECTED,
    pb.APPROVAL_DECISION_REQUEST_CHANGES: requests.CHANGES_REQUESTED,
}


class ApprovalService:
    proto = pb

    def __init__(self, desk: Desk, webhooks: Webhooks) -> None:
        self._desk, self._webhooks = desk, webhooks

    def create_approval_request(
        self, request: pb.CreateApprovalRequestRequest, call: Call
    ) -> pb.CreateApprovalRequestResponse:
        locale = requested_locale(request.locale)

        def show(tx: Transaction, request_id: str) -> pb.CreateApprovalRequestResponse:
            return pb.CreateApprovalRequestResponse(approval_request=shown_request(tx, request_id))

        def create(tx: Transaction) -> pb.CreateApprovalRequestResponse:
            with editing_many(tx, request.project_id, locale, Permission.RELEASE) as editor:
                file = editor.file(request.file_id)
                if earlier := open_request(tx, editor.project.id, locale.identity_key, file.id):
                    detail = f"Request {earlier.id} for this file and locale is still open. Decide it, or cancel it."
                    raise ConflictError("approval_pending", detail)
                proposal = propose_translations(editor, file.id, optional(request, "review_url"))
                return show(tx, self._desk.record(editor, proposal))

        return self._desk.raise_once(
            call, pb.CreateApprovalRequestResponse, create, lambda reply: unsent_id(reply.approval_request), show
        )

    @query
    def get_approval_request(
        self, request: pb.GetApprovalRequestRequest, tx: Transaction
    ) -> pb.GetApprovalRequestResponse:
        permitted_project(tx, read_request(tx, request.request_id).project_id, Permission.READ)
        return pb.GetApprovalRequestResponse(approval_request=shown_request(tx, request.request_id))

    @query
    def list_approval_requests(
        self, request: pb.ListApprovalRequestsRequest, tx: Transaction
    ) -> pb.ListApprovalRequestsResponse:
        wanted = {
            "locale": requested_locale(request.locale).identity_key if request.HasField("locale") else None,
            "project_id": permitted_project(tx, request.project_id, Permission.READ).id,
            "status": from_enum(pb.ApprovalStatus, request.status),
            "file_id": request.file_id,
        }
        where = " AND ".join(f"{name} = %({name})s" for name, value in wanted.items() if value)
        found, next_cursor = _page(tx, request.page, where, **wanted)
        return pb.ListApprovalRequestsResponse(approval_requests=found, next_cursor=next_cursor)

    @query
    def list_inbox(self, request: pb.ListInboxRequest, tx: Transaction) -> pb.ListInboxResponse:
        scopes = [grant.scope for grant in tx.caller.grants if Permission.APPROVE in TEMPLATES[grant.template]]
        where = """
            status = 'pending' AND channel = 'inbox' AND expires_at > now() AND EXISTS (
                SELECT FROM projects p,
                    json_to_recordset(%(scopes)s) AS s (workspace_id text, project_id text, locale text)
                WHERE p.id = r.project_id AND s.workspace_id IN ('', p.workspace_id::text)
                  AND s.project_id IN ('', p.id::text) AND s.locale IN ('', r.locale))
        """
        found, next_cursor = _page(tx, request.page, where, scopes=Json(scopes))
        return pb.ListInboxResponse(approval_requests=found, next_cursor=next_cursor)

    @command
    def decide_approval_request(
        self, request: pb.DecideApprovalRequestRequest, tx: Transaction
    ) -> pb.DecideApprovalRequestResponse:
        with settling(tx, request.request_id, Permission.APPROVE) as (editor, stored):
            _require_open(stored)
            if stored.channel != requests.INBOX:
                raise ConflictError("decided_elsewhere", "This request went to Futex. Decide it there.")
            if stored.expired:  # No sweep has got to it yet.
                raise _closed(requests.TIMED_OUT)
            decision = Decision(_STATUS_AFTER[request.decision], tx.caller.principal_id, request.reason or None)
            settle(editor, stored, decision)
        return pb.DecideApprovalRequestResponse(approval_request=shown_request(tx, stored.id))

    @command
    def cancel_approval_request(
        self, request: pb.CancelApprovalRequestRequest, tx: Transaction
    ) -> pb.CancelApprovalRequestResponse:
        with settling(tx, request.request_id, Permission.RELEASE) as (editor, stored):
            _require_open(stored)
            decision = Decision(requests.CANCELLED, tx.caller.principal_id, request.reason or None)
            settle(editor, stored, decision, withdraw=True)
        return pb.CancelApprovalRequestResponse(approval_request=shown_request(tx, stored.id))

    @only_from("gateway")
    def receive_futex_webhook(self, request: pb.ReceiveFutexWebhookRequest, _: Call) -> pb.ReceiveFutexWebhookResponse:
        return pb.ReceiveFutexWebhookResponse(result=self._webhooks.receive(request))


def _page(tx: Transaction, page: Page, where: str, **parameters: object) -> tuple[list[pb.ApprovalRequest], str | None]:
    found = requests_where(
        tx, f"{where} AND id > %(after)s ORDER BY id LIMIT %(limit)s", parameters | page_parameters(page)
    )
    rows, next_cursor = cut_page(found, page, attrgetter("id"))
    return [row.as_summary() for row in rows], next_cursor


def _require_open(request: Request) -> None:
    if not request.is_open:
        raise _closed(request.status)


def _closed(status: str) -> ConflictError:
    return ConflictError("request_closed", f"The request is closed, as {status}. Raise a new one if you need it.")
