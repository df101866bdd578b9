"""An export: a stretch's events and checkpoints, closed by a checkpoint that is signed for this export alone."""

from collections.abc import Iterator

from l10n_audit.anchors import Anchors
from l10n_audit.checkpoints import Signer
from l10n_audit.stretch import Mark, Stretch
from l10n_audit.verification import verify
from l10n_chain.checkpoints import Checkpoint
from l10n_chain.events import Event
from l10n_runtime.transaction import Call


def export_records(call: Call, stretch: Stretch, anchors: Anchors, signer: Signer) -> Iterator[Event | Checkpoint]:
    last = None
    for record in stretch:
        if isinstance(record, Event):
            yield (last := record)
        else:
            yield record.checkpoint
    if last and last.seq == stretch.last_seq and _is_tied_to_an_anchor(call, last, stretch, anchors, signer):
        yield signer.sign(stretch.tenant_id, last.seq, last.hash, export_from=stretch.first_seq)


def _is_tied_to_an_anchor(call: Call, event: Event, stretch: Stretch, anchors: Anchors, signer: Signer) -> bool:
    """Without this, exporting a range between two anchors would get a rewritten chain signed."""
    following = next(anchors.between(stretch.tenant_id, event.seq, stretch.last_anchor_seq), None)
    anchor_seq = following.seq if following else stretch.last_anchor_seq
    tie = Stretch(call, anchors, *sorted((event.seq, anchor_seq)))

    def with_the_exported_event() -> Iterator[Event | Mark]:
        return (event if isinstance(record, Event) and record.seq == event.seq else record for record in tie)

    return not verify(tie, signer, with_the_exported_event()).break_count
