"""What an auditor does with the log."""

from l10n_audit import chain
from l10n_audit.anchors import Anchors
from l10n_audit.checkpoints import Signer
from l10n_audit.export import export_part
from l10n_audit.sealing import Sealer
from l10n_audit.stretch import Stretch
from l10n_audit.verification import verify
from l10n_proto.audit.v1 import log_pb2 as pb
from l10n_runtime.permissions import Permission
from l10n_runtime.transaction import Call


class LogService:
    proto = pb

    def __init__(self, sealer: Sealer, signer: Signer, anchors: Anchors) -> None:
        self._sealer, self._signer, self._anchors = sealer, signer, anchors

    def list_events(self, request: pb.ListEventsRequest, call: Call) -> pb.ListEventsResponse:
        call.caller.require(Permission.AUDIT_READ)
        self._sealer.catch_up(call.caller.tenant_id)
        with call.transaction() as tx:
            events = chain.events_after(tx, request.after_seq, request.limit + 1)
        response = pb.ListEventsResponse()
        for event in events[: request.limit]:
            response.events.add(**event._asdict() | {"payload": {"content": event.payload.encode()}})
        if len(events) > request.limit:
            response.next_after_seq = response.events[-1].seq
        return response

    def verify_log(self, request: pb.VerifyLogRequest, call: Call) -> pb.VerifyLogResponse:
        call.caller.require(Permission.AUDIT_READ)
        self._sealer.catch_up(call.caller.tenant_id)
        return verify(Stretch.of(call, self._anchors, request.range), self._signer)

    def export_log(self, request: pb.ExportLogRequest, call: Call) -> pb.ExportLogResponse:
        call.caller.require(Permission.AUDIT_READ)
        if not request.resume_seq:
            self._sealer.catch_up(call.caller.tenant_id)
        return export_part(request, call, self._anchors, self._signer)

    def list_signing_keys(self, _: pb.ListSigningKeysRequest, call: Call) -> pb.ListSigningKeysResponse:
        call.caller.require(Permission.AUDIT_READ)
        return pb.ListSigningKeysResponse(
            keys=[
                pb.AuditSigningKey(key_id=key_id, public_key=key.public_bytes_raw().hex())
                for key_id, key in self._signer.public_keys().items()
            ]
        )
