"""What an auditor does with the log."""

from collections.abc import Iterator

from l10n_audit import cef, chain
from l10n_audit.anchors import Anchors
from l10n_audit.checkpoints import Signer
from l10n_audit.export import export_records
from l10n_audit.sealing import Sealer
from l10n_audit.stretch import Stretch
from l10n_audit.verification import verify
from l10n_chain import ndjson
from l10n_chain.events import Event
from l10n_proto.audit.v1 import log_pb2 as pb
from l10n_runtime.errors import InvalidError
from l10n_runtime.permissions import Permission
from l10n_runtime.transaction import Call
from l10n_runtime.wire import batches

_WRITERS = {
    pb.EXPORT_FORMAT_NDJSON: (ndjson.event_line, ndjson.checkpoint_line),
    pb.EXPORT_FORMAT_CEF: (cef.event_line, cef.checkpoint_line),
}


class LogService:
    proto = pb

    def __init__(self, sealer: Sealer, signer: Signer, anchors: Anchors) -> None:
        self._sealer, self._signer, self._anchors = sealer, signer, anchors

    def list_events(self, request: pb.ListEventsRequest, call: Call) -> pb.ListEventsResponse:
        self._admit_and_catch_up(call)
        with call.transaction() as tx:
            events = chain.events_after(tx, request.after_seq, request.limit + 1)
        response = pb.ListEventsResponse()
        for event in events[: request.limit]:
            response.events.add(**event._asdict() | {"payload": {"content": event.payload.encode()}})
        if len(events) > request.limit:
            response.next_after_seq = response.events[-1].seq
        return response

    def verify_log(self, request: pb.VerifyLogRequest, call: Call) -> pb.VerifyLogResponse:
        return verify(self._stretch(request.range, call), self._signer)

    def export_log(self, request: pb.ExportLogRequest, call: Call) -> Iterator[pb.ExportLogResponse]:
        stretch = self._stretch(request.range, call)
        event_line, checkpoint_line = _WRITERS[request.format]
        yield pb.ExportLogResponse()
        lines = (
            (event_line(stretch.tenant_id, record) if isinstance(record, Event) else checkpoint_line(record)) + b"\n"
            for record in export_records(call, stretch, self._anchors, self._signer)
        )
        for batch in batches(lines, len):
            yield pb.ExportLogResponse(chunk=b"".join(batch))

    def list_signing_keys(self, _: pb.ListSigningKeysRequest, call: Call) -> pb.ListSigningKeysResponse:
        call.caller.require(Permission.AUDIT_READ)
        return pb.ListSigningKeysResponse(
            keys=[
                pb.AuditSigningKey(key_id=key_id, public_key=key.public_bytes_raw().hex())
                for key_id, key in self._signer.public_keys().items()
            ]
        )

    def _admit_and_catch_up(self, call: Call) -> None:
        call.caller.require(Permission.AUDIT_READ)
        self._sealer.catch_up(call.caller.tenant_id)

    def _stretch(self, wanted: pb.SeqRange, call: Call) -> Stretch:
        to_seq = wanted.to_seq if wanted.HasField("to_seq") else None
        if to_seq is not None and to_seq < wanted.from_seq:
            raise InvalidError("invalid_parameter", "to_seq must not be less than from_seq.", field="to_seq")
        self._admit_and_catch_up(call)
        return Stretch(call, self._anchors, wanted.from_seq, to_seq)
