import json
from typing import Any

from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import Body, PathId
from l10n_proto.api.v1.json_pb2 import CanonicalJson
from l10n_proto.catalog.v1.projects_pb2 import GetProjectRequest, GetProjectResponse
from l10n_proto.receipts.v1 import receipts_pb2 as pb
from l10n_runtime.errors import InvalidError, TooLargeError
from l10n_verifier.messages import MAX_REQUEST_BYTES, PROTECTED_HEADERS

routes = Routes("Receipts")
_JSON = ("application/json",)


class ReceiptCreate(Body):
    judged_by_service = frozenset({"binding"})
    binding: dict[str, Any] = Field(description="A v9 binding, with all its 27 fields.")


@routes.add(
    "POST /v1/projects/{project_id}/receipts",
    Terms(
        {201: pb.IssueReceiptResponse},
        "quality: release; qualified_human: a person with approve; independent_model: a service account with review",
        {422: "binding_invalid"},
        Keyed.OPTIONAL,
    ),
)
async def issue_receipt(call: Call, project_id: PathId, body: ReceiptCreate) -> Response:
    """Signs a binding, for this tenant alone. The binding's review_kind decides who may."""
    try:
        binding = CanonicalJson(content=json.dumps(body.binding).encode())
    except RecursionError:
        raise InvalidError("malformed_json", "The body is nested too deeply.") from None
    project = (await call.ask(GetProjectRequest(project_id=project_id), GetProjectResponse)).project
    place = pb.ProjectPlace(id=project.id, workspace_id=project.workspace_id)
    issued = await call.ask(pb.IssueReceiptRequest(project=place, binding=binding), pb.IssueReceiptResponse)
    return json_response(issued, 201)


# Not keyed in the usual way: its 409 for a request that is still running would be final for the protocol's clients.
@routes.add(
    "POST /v1/receipts/verify",
    Terms(
        {200: pb.VerifyReceiptResponse},
        "authenticated",
        {400: "malformed_json", 422: "request_invalid, idempotency_key_reused"},
        accepts=_JSON,
    ),
)
async def verify_receipt(call: Call) -> Response:
    """Says whether a receipt was issued in this tenant for a binding, by the receipt-verifier protocol.

    It needs the headers Idempotency-Key, X-Localization-Receipt-Request-Id and X-Localization-Receipt-Request-Sha256.
    """
    if len(body := await call.upload(_JSON)) > MAX_REQUEST_BYTES:
        raise TooLargeError("upload_too_large", f"The body is larger than {MAX_REQUEST_BYTES} bytes.")
    headers = {name: ", ".join(call.headers.getlist(name)) for name in PROTECTED_HEADERS}
    return json_response(await call.ask(pb.VerifyReceiptRequest(body=body, headers=headers), pb.VerifyReceiptResponse))
