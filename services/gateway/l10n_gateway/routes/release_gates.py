from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import DEFAULT_LIMIT, LANGUAGE_CORE, LOCALE_ERRORS, LOCALE_REFUSALS, Body, Limit, PathId, Uuid
from l10n_proto.catalog.v1 import release_gates_pb2 as pb
from l10n_proto.catalog.v1.releases_pb2 import Fallback
from l10n_proto.receipts.v1.receipts_pb2 import Purpose
from l10n_runtime.rpc import BULK_SECONDS
from l10n_runtime.wire import to_enum
from l10n_verifier.fields import TOKEN_PATTERN

routes = Routes("Release gate")
_GATE = "/v1/projects/{project_id}/release-gate"
PurposeName = Literal["quality", "qualified_human", "independent_model"]
Token = Annotated[str, Field(pattern=f"^{TOKEN_PATTERN}$")]
ReleaseFallback = Annotated[Literal["source", "last_approved"], Query(description="As the release will have it.")]
OnlyLocale = Annotated[str | None, Query(min_length=1, max_length=255, description="Only this locale.")]
OnlyFile = Annotated[Uuid | None, Query(description="Only the file with this id.")]
OnlyPurpose = Annotated[PurposeName | None, Query(description="Only this purpose.")]
Position = Annotated[str, Query(pattern=r"^[0-9]{1,9}$", description="The next_cursor of the page before.")]


class ReviewProviderPut(Body):
    id: Token
    model_id: Token
    model_version: Token


class ReleaseGatePut(Body):
    purposes: list[PurposeName] = Field(max_length=10, description="With none, the gate is off.")
    review_provider: ReviewProviderPut | None = Field(None, description="The model of independent_model bindings.")


class SubmittedReceipt(Body):
    binding_sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    receipt: str


class ReceiptsSubmit(Body):
    receipts: list[SubmittedReceipt] = Field(min_length=1, max_length=1000)
    retry: bool = Field(False, description="Begin again with a receipt whose attempts have failed.")


@routes.add(f"GET {_GATE}", Terms({200: pb.ReleaseGate}, "read"))
async def get_release_gate(call: Call, project_id: PathId) -> Response:
    """The purposes for which a release needs verified receipts."""
    request = pb.GetReleaseGateRequest(project_id=project_id)
    return json_response((await call.ask(request, pb.GetReleaseGateResponse)).gate)


@routes.add(f"PUT {_GATE}", Terms({200: pb.ReleaseGate}, "manage", {422: "provider_not_independent"}, Keyed.OPTIONAL))
async def set_release_gate(call: Call, project_id: PathId, body: ReleaseGatePut) -> Response:
    """Replaces the gate. Every change is audited."""
    provider = pb.ReviewProvider(**body.review_provider.model_dump()) if body.review_provider else None
    gate = pb.ReleaseGate(purposes=[to_enum(Purpose, word) for word in body.purposes], review_provider=provider)
    request = pb.SetReleaseGateRequest(project_id=project_id, gate=gate)
    return json_response((await call.ask(request, pb.SetReleaseGateResponse, BULK_SECONDS)).gate)


@routes.add(f"GET {_GATE}/status", Terms({200: pb.GetGateStatusResponse}, "export", LOCALE_ERRORS))
async def get_release_gate_status(
    call: Call,
    project_id: PathId,
    fallback: ReleaseFallback = "source",
    locale: OnlyLocale = None,
    file: OnlyFile = None,
    purpose: OnlyPurpose = None,
) -> Response:
    """How each check of the content that would ship now stands."""
    request = pb.GetGateStatusRequest(selection=_selection(project_id, fallback, locale, file, purpose))
    return json_response(await call.ask(request, pb.GetGateStatusResponse, BULK_SECONDS))


@routes.add(f"GET {_GATE}/bindings", Terms({200: pb.ListGateBindingsResponse}, "export", LOCALE_ERRORS))
async def list_release_gate_bindings(
    call: Call,
    project_id: PathId,
    fallback: ReleaseFallback = "source",
    locale: OnlyLocale = None,
    file: OnlyFile = None,
    purpose: OnlyPurpose = None,
    cursor: Position = "0",
    limit: Limit = DEFAULT_LIMIT,
) -> Response:
    """The checks with their bindings. `limit` counts files in a locale, and a page ends early after 16 MiB."""
    selection = _selection(project_id, fallback, locale, file, purpose)
    request = pb.ListGateBindingsRequest(selection=selection, skip=int(cursor), limit=limit)
    return json_response(await call.ask(request, pb.ListGateBindingsResponse, BULK_SECONDS))


@routes.add(
    f"POST {_GATE}/receipts",
    Terms(
        {202: pb.SubmitReceiptsResponse},
        "export, and either release or what issuing each receipt needs",
        {
            409: "binding_not_current, verification_pending",
            422: f"receipt_invalid, receipt_mismatch, {LOCALE_REFUSALS}",
            503: LANGUAGE_CORE,
        },
    ),
)
async def submit_receipts(
    call: Call,
    project_id: PathId,
    body: ReceiptsSubmit,
    fallback: ReleaseFallback = "source",
    locale: OnlyLocale = None,
    file: OnlyFile = None,
) -> Response:
    """Queues receipts to be verified: all of them, or none. Sending one again changes nothing."""
    selection = _selection(project_id, fallback, locale, file, None)
    request = pb.SubmitReceiptsRequest(selection=selection, **body.model_dump())
    return json_response(await call.ask(request, pb.SubmitReceiptsResponse, BULK_SECONDS), 202)


@routes.add("GET /v1/releases/{release_id}/receipts", Terms({200: pb.ListReleaseReceiptsResponse}, "read"))
async def list_release_receipts(call: Call, release_id: PathId) -> Response:
    """The receipts that let a release through. There are none if its project had no gate."""
    request = pb.ListReleaseReceiptsRequest(release_id=release_id)
    return json_response(await call.ask(request, pb.ListReleaseReceiptsResponse))


def _selection(
    project_id: str, fallback: str, locale: str | None, file_id: str | None, purpose: str | None
) -> pb.GateSelection:
    return pb.GateSelection(
        project_id=project_id,
        fallback=to_enum(Fallback, fallback),
        locale=locale,
        file_id=file_id,
        purpose=to_enum(Purpose, purpose),
    )
