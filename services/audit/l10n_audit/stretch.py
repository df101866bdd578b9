"""Reads a range of a chain with its checkpoints and anchors, a page at a time."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

from l10n_audit import chain
from l10n_audit.anchors import Anchors
from l10n_audit.checkpoints import checkpoints_after, last_checkpoint_seq
from l10n_chain.checkpoints import Checkpoint
from l10n_chain.events import Event
from l10n_proto.audit.v1.log_pb2 import SeqRange
from l10n_runtime.database import Session
from l10n_runtime.errors import unavailable
from l10n_runtime.transaction import Call

_PAGE = 1000
_Row = TypeVar("_Row", Event, Checkpoint)


@dataclass(frozen=True, slots=True)
class Mark:
    """A checkpoint, and where it was found."""

    checkpoint: Checkpoint
    stored: bool
    anchored: bool

    @property
    def seq(self) -> int:
        return self.checkpoint.seq


class Stretch:
    """Its ends are fixed when it is made, so writes that go on meanwhile do not look like faults."""

    def __init__(self, call: Call, anchors: Anchors, from_seq: int = 1, to_seq: int | None = None) -> None:
        self._call, self._anchors, self.tenant_id = call, anchors, call.caller.tenant_id
        # In this order: an anchor is written after its event, and before its checkpoint's row.
        self.last_anchor_seq = anchors.last_seq(self.tenant_id)
        with call.transaction(snapshot=True) as tx:
            head_seq, _ = chain.head(tx)
            self._last_stored_seq = last_checkpoint_seq(tx)
        end = max(head_seq, self.last_anchor_seq, self._last_stored_seq)
        self.first_seq, self.last_seq = max(from_seq, 1), end if to_seq is None else min(to_seq, end)

    @classmethod
    def of(cls, call: Call, anchors: Anchors, wanted: SeqRange, resume_seq: int = 0) -> "Stretch":
        return cls(call, anchors, resume_seq or wanted.from_seq, wanted.to_seq if wanted.HasField("to_seq") else None)

    def __iter__(self) -> Iterator[Event | Mark]:
        """Events in order, each mark straight after its event."""
        marks = self._marks()
        mark = next(marks, None)
        for event in self._pages(chain.events_after, self.last_seq):
            while mark and mark.seq < event.seq:
                yield mark
                mark = next(marks, None)
            yield event
        if mark:
            yield mark
            yield from marks

    def _marks(self) -> Iterator[Mark]:
        stored = self._pages(checkpoints_after, min(self.last_seq, self._last_stored_seq))
        anchored = self._anchors.between(self.tenant_id, self.first_seq, self.last_seq)
        found = heapq.merge(
            (Mark(checkpoint, stored=True, anchored=False) for checkpoint in stored),
            (Mark(checkpoint, stored=False, anchored=True) for checkpoint in anchored),
            key=attrgetter("seq"),
        )
        for _, at_one_seq in groupby(found, attrgetter("seq")):
            merged: dict[Checkpoint, Mark] = {}
            for mark in at_one_seq:
                earlier = merged.get(mark.checkpoint, mark)
                merged[mark.checkpoint] = Mark(mark.checkpoint, earlier.stored, mark.anchored)
            yield from merged.values()

    def _pages(self, read: Callable[[Session, int, int], list[_Row]], last_seq: int) -> Iterator[_Row]:
        after_seq = self.first_seq - 1
        while after_seq < last_seq:
            if self._call.seconds_left <= 0:
                raise unavailable("audit service")
            # A transaction for each page, so that a long check holds no connection and no old snapshot.
            with self._call.transaction() as tx:
                rows = read(tx, after_seq, min(_PAGE, last_seq - after_seq))
            if not rows:
                return
            after_seq = rows[-1].seq
            yield from rows if after_seq <= last_seq else (row for row in rows if row.seq <= last_seq)
