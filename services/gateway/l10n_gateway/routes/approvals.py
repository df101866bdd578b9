from typing import Annotated, Literal

from fastapi import Header
from pydantic import AfterValidator, Field, HttpUrl, ValidationError, ValidationInfo, field_validator
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import (
    DEFAULT_LIMIT,
    LANGUAGE_CORE,
    LOCALE_ERRORS,
    Body,
    Cursor,
    Limit,
    LocaleTag,
    PathId,
    Uuid,
    page,
)
from l10n_proto.workflow.v1 import approvals_pb2 as pb
from l10n_runtime.rpc import BULK_SECONDS
from l10n_runtime.wire import to_enum

routes = Routes("Approval requests")
Status = Literal[
    "submitting", "pending", "approved", "rejected", "changes_requested", "timed_out", "cancelled", "failed"
]


def _https_url(url: str) -> str:
    """Kept as it was typed. People click it, so it has no characters that a browser would skip or mend."""
    try:
        HttpUrl(url)
    except ValidationError:
        raise ValueError("Must be an https URL") from None
    if not url.lower().startswith("https://") or not url.isprintable() or " " in url or "\\" in url:
        raise ValueError("Must be an https URL")
    return url


class ApprovalRequestCreate(Body):
    file: Uuid
    locale: LocaleTag
    review_url: Annotated[str, Field(max_length=2048), AfterValidator(_https_url)] | None = Field(
        None, description="The https URL of a page on which to review the strings."
    )


class ApprovalRequestDecide(Body):
    decision: Literal["approve", "reject", "request_changes"]
    reason: str = Field(
        "", max_length=2000, validate_default=True, description="Needed unless you approve. Translators see it."
    )

    @field_validator("reason")
    @classmethod
    def _given_with_a_refusal(cls, reason: str, info: ValidationInfo) -> str:
        if info.data.get("decision") != "approve" and not reason.strip():
            raise ValueError("Must say why, unless the decision is approve")
        return reason


class ApprovalRequestCancel(Body):
    reason: str = Field("", max_length=2000)


@routes.add(
    "POST /v1/projects/{project_id}/approval-requests",
    Terms(
        {201: pb.ApprovalRequest},
        "release",
        {**LOCALE_ERRORS, 409: "nothing_to_approve, approval_pending", 503: f"futex_unavailable, {LANGUAGE_CORE}"},
        Keyed.REQUIRED,
    ),
)
async def create_approval_request(call: Call, project_id: PathId, body: ApprovalRequestCreate) -> Response:
    """Asks for one decision on up to 200 of a file's draft and reviewed translations.

    It takes those that pass the blocking checks, and never a legal key. `has_more` says that some did not fit.
    """
    request = pb.CreateApprovalRequestRequest(
        project_id=project_id, file_id=body.file, locale=body.locale, review_url=body.review_url
    )
    created = await call.ask(request, pb.CreateApprovalRequestResponse, BULK_SECONDS)
    return json_response(created.approval_request, 201)


@routes.add(
    "GET /v1/projects/{project_id}/approval-requests",
    Terms({200: pb.ListApprovalRequestsResponse}, "read", LOCALE_ERRORS),
)
async def list_approval_requests(
    call: Call,
    project_id: PathId,
    status: Status | None = None,
    locale: LocaleTag | None = None,
    file: Uuid | None = None,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Response:
    """The project's requests, oldest first, without their context and items."""
    request = pb.ListApprovalRequestsRequest(
        project_id=project_id,
        page=page(cursor, limit),
        status=to_enum(pb.ApprovalStatus, status),
        locale=locale,
        file_id=file,
    )
    return json_response(await call.ask(request, pb.ListApprovalRequestsResponse))


@routes.add("GET /v1/approval-requests", Terms({200: pb.ListInboxResponse}, "authenticated"))
async def list_inbox(call: Call, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT) -> Response:
    """Your inbox: the open requests that you may decide, in every project, oldest first."""
    return json_response(await call.ask(pb.ListInboxRequest(page=page(cursor, limit)), pb.ListInboxResponse))


@routes.add("GET /v1/approval-requests/{request_id}", Terms({200: pb.ApprovalRequest}, "read"))
async def get_approval_request(call: Call, request_id: PathId) -> Response:
    """A request, with the texts that it put to the decider and what became of each."""
    found = await call.ask(pb.GetApprovalRequestRequest(request_id=request_id), pb.GetApprovalRequestResponse)
    return json_response(found.approval_request)


@routes.add(
    "POST /v1/approval-requests/{request_id}/decision",
    Terms(
        {200: pb.ApprovalRequest},
        "approve, for the locale",
        {409: "request_closed, decided_elsewhere", 503: LANGUAGE_CORE},
        Keyed.REQUIRED,
    ),
)
async def decide_approval_request(call: Call, request_id: PathId, body: ApprovalRequestDecide) -> Response:
    """Decides a request in the inbox. A string that has changed since the request is left as it is."""
    request = pb.DecideApprovalRequestRequest(
        request_id=request_id, decision=to_enum(pb.ApprovalDecision, body.decision), reason=body.reason
    )
    return json_response((await call.ask(request, pb.DecideApprovalRequestResponse, BULK_SECONDS)).approval_request)


@routes.add(
    "POST /v1/approval-requests/{request_id}/cancel",
    Terms({200: pb.ApprovalRequest}, "release", {409: "request_closed", 503: LANGUAGE_CORE}, Keyed.REQUIRED),
)
async def cancel_approval_request(
    call: Call, request_id: PathId, body: ApprovalRequestCancel | None = None
) -> Response:
    """Closes an open request. No translation changes."""
    request = pb.CancelApprovalRequestRequest(request_id=request_id, reason=body.reason if body else "")
    return json_response((await call.ask(request, pb.CancelApprovalRequestResponse, BULK_SECONDS)).approval_request)


@routes.add(
    "POST /v1/futex/webhook",
    Terms(
        {200: pb.ReceiveFutexWebhookResponse},
        needs=None,
        errors={401: "signature_invalid, timestamp_invalid, timestamp_stale", 413: "payload_too_large", 503: "retry"},
        accepts=["application/json"],
    ),
)
async def receive_futex_webhook(
    call: Call,
    signature: Annotated[str, Header(alias="X-HITL-Signature")] = "",
    timestamp: Annotated[str, Header(alias="X-HITL-Timestamp")] = "",
    event_id: Annotated[str, Header(alias="X-HITL-Event-Id")] = "",
) -> Response:
    """For Futex. The decision that the body names is read from Futex, and settled if it is made."""
    request = pb.ReceiveFutexWebhookRequest(
        body=await call.read_signed(), signature=signature, timestamp=timestamp, event_id=event_id
    )
    token = call.backends.own_token()
    return json_response(await call.backends.ask(request, pb.ReceiveFutexWebhookResponse, token, seconds=BULK_SECONDS))
