"""Verifies a stretch of the stored chain against its checkpoints and anchors."""

from collections.abc import Iterable

from l10n_audit.checkpoints import Signer
from l10n_audit.stretch import Mark, Stretch
from l10n_chain.events import Event
from l10n_chain.verification import ChainCheck, Fault
from l10n_proto.audit.v1 import log_pb2 as pb


def verify(stretch: Stretch, signer: Signer, records: Iterable[Event | Mark] | None = None) -> pb.VerifyLogResponse:
    """`records` stands in for the stretch's own, for a caller that wants to see them pass."""
    keys = signer.public_keys()
    check = ChainCheck(stretch.tenant_id, lambda key_id: [keys[key_id]] if key_id in keys else [], stretch.first_seq)
    checkpoints = anchors = anchored_events = 0
    for record in records or stretch:
        if isinstance(record, Event):
            check.add_event(record)
        elif check.add_checkpoint(record.checkpoint):
            checkpoints += record.stored
            if record.anchored:
                anchors, anchored_events = anchors + 1, check.events
            else:
                check.report(record.seq, Fault.ANCHOR_MISSING)
    check.finish(stretch.last_seq)
    return pb.VerifyLogResponse(
        events=check.events,
        breaks=[pb.AuditBreak(seq=found.seq, kind=found.kind, detail=found.fault.value) for found in check.breaks],
        break_count=check.break_count,
        checkpoints_verified=checkpoints,
        anchors_verified=anchors,
        head_seq=check.last_seq if check.events else 0,
        residual_tail=check.events - anchored_events,
    )
