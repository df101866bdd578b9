"""An export: a range's events and checkpoints, closed by a checkpoint that is signed for this export alone."""

from collections.abc import Iterator

from l10n_audit import cef
from l10n_audit.anchors import Anchors
from l10n_audit.checkpoints import Signer
from l10n_audit.stretch import Mark, Stretch
from l10n_audit.verification import verify
from l10n_chain import ndjson
from l10n_chain.events import Event
from l10n_proto.audit.v1 import log_pb2 as pb
from l10n_runtime.transaction import Call

_PART_BYTES = 4 << 20
_WRITERS = {
    pb.EXPORT_FORMAT_NDJSON: (ndjson.event_line, ndjson.checkpoint_line),
    pb.EXPORT_FORMAT_CEF: (cef.event_line, cef.checkpoint_line),
}


def export_part(request: pb.ExportLogRequest, call: Call, anchors: Anchors, signer: Signer) -> pb.ExportLogResponse:
    stretch = Stretch.of(call, anchors, request.range, request.resume_seq)
    event_line, checkpoint_line = _WRITERS[request.format]
    first_seq, content, last = max(request.range.from_seq, 1), bytearray(), None
    for record in stretch:
        if isinstance(record, Mark):
            content += checkpoint_line(record.checkpoint) + b"\n"
        elif last and len(content) >= _PART_BYTES:
            whole = pb.SeqRange(from_seq=first_seq, to_seq=stretch.last_seq)
            rest = pb.ExportLogRequest(format=request.format, range=whole, resume_seq=record.seq)
            return pb.ExportLogResponse(chunk=bytes(content), rest=rest)
        else:
            content += event_line(stretch.tenant_id, last := record) + b"\n"
    if last and last.seq == stretch.last_seq and _is_tied_to_an_anchor(call, last, stretch, anchors, signer):
        content += checkpoint_line(signer.sign(stretch.tenant_id, last.seq, last.hash, first_seq)) + b"\n"
    return pb.ExportLogResponse(chunk=bytes(content))


def _is_tied_to_an_anchor(call: Call, event: Event, stretch: Stretch, anchors: Anchors, signer: Signer) -> bool:
    """Without this, exporting a range between two anchors would get a rewritten chain signed."""
    following = next(anchors.between(stretch.tenant_id, event.seq, stretch.last_anchor_seq), None)
    anchor_seq = following.seq if following else stretch.last_anchor_seq
    tie = Stretch(call, anchors, *sorted((event.seq, anchor_seq)))

    def with_the_exported_event() -> Iterator[Event | Mark]:
        return (event if isinstance(record, Event) and record.seq == event.seq else record for record in tie)

    return not verify(tie, signer, with_the_exported_event()).break_count
