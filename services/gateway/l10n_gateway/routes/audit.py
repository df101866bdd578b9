from collections.abc import AsyncIterator
from typing import Annotated, Literal

from fastapi import Query
from starlette.responses import Response, StreamingResponse

from l10n_gateway.call import Call
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import DEFAULT_LIMIT, MAX_INT64, Limit
from l10n_proto.audit.v1 import log_pb2 as pb
from l10n_runtime.errors import InvalidError
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc import BULK_SECONDS

routes = Routes("Audit")
_MEDIA_TYPES = {"ndjson": "application/x-ndjson", "cef": "text/plain"}
AfterSeq = Annotated[int, Query(ge=-MAX_INT64, le=MAX_INT64, description="The seq of the last event already seen.")]
FromSeq = Annotated[int | None, Query(ge=-MAX_INT64, le=MAX_INT64, description="The first event to include.")]
ToSeq = Annotated[int | None, Query(ge=-MAX_INT64, le=MAX_INT64, description="The last event to include.")]


@routes.add("GET /v1/audit/events", Terms({200: pb.ListEventsResponse}, needs=Permission.AUDIT_READ))
async def list_audit_events(call: Call, after_seq: AfterSeq = 0, limit: Limit = DEFAULT_LIMIT) -> Response:
    """The tenant's events in order. They include every change that was answered before this request."""
    request = pb.ListEventsRequest(after_seq=after_seq, limit=limit)
    return json_response(await call.ask(request, pb.ListEventsResponse, BULK_SECONDS))


@routes.add("GET /v1/audit/verify", Terms({200: pb.VerifyLogResponse}, needs=Permission.AUDIT_READ))
async def verify_audit_log(call: Call, from_seq: FromSeq = None, to_seq: ToSeq = None) -> Response:
    """Checks every event's hash and link, every checkpoint and every anchor. The log is whole if `breaks` is empty."""
    request = pb.VerifyLogRequest(range=_range(from_seq, to_seq))
    return json_response(await call.ask(request, pb.VerifyLogResponse, BULK_SECONDS))


@routes.add("GET /v1/audit/export", Terms({200: list(_MEDIA_TYPES.values())}, needs=Permission.AUDIT_READ))
async def export_audit_log(
    call: Call,
    form: Annotated[Literal["ndjson", "cef"], Query(alias="format")],
    from_seq: FromSeq = None,
    to_seq: ToSeq = None,
) -> Response:
    """Events and checkpoints, one a line. `l10n audit verify` checks the NDJSON form offline."""
    export_format = pb.ExportFormat.Value(f"EXPORT_FORMAT_{form.upper()}")
    request = pb.ExportLogRequest(format=export_format, range=_range(from_seq, to_seq))

    async def chunks(part: pb.ExportLogResponse) -> AsyncIterator[bytes]:
        yield part.chunk
        while part.HasField("rest"):
            part = await call.ask(part.rest, pb.ExportLogResponse, BULK_SECONDS)
            yield part.chunk

    first = await call.ask(request, pb.ExportLogResponse, BULK_SECONDS)
    headers = {"Content-Disposition": f'attachment; filename="audit.{form}"'}
    return StreamingResponse(chunks(first), headers=headers, media_type=_MEDIA_TYPES[form])


@routes.add("GET /v1/audit/keys", Terms({200: pb.ListSigningKeysResponse}, needs=Permission.AUDIT_READ))
async def list_audit_keys(call: Call) -> Response:
    """The Ed25519 public keys that have signed checkpoints, oldest first."""
    return json_response(await call.ask(pb.ListSigningKeysRequest(), pb.ListSigningKeysResponse))


def _range(from_seq: int | None, to_seq: int | None) -> pb.SeqRange:
    if from_seq is not None and to_seq is not None and to_seq < from_seq:
        raise InvalidError("invalid_parameter", "to_seq must not be less than from_seq.", field="to_seq")
    return pb.SeqRange(from_seq=from_seq, to_seq=to_seq)
