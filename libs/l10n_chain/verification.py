"""Checks a stretch of one tenant's chain as it streams past, in constant memory."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from l10n_chain.checkpoints import Checkpoint
from l10n_chain.events import NO_HASH, Event, has_true_hash

MAX_LISTED_BREAKS = 100
# For a checkpoint's key_id, the keys that may have signed it.
TrustedKeys = Callable[[str], Iterable[Ed25519PublicKey]]


class Fault(Enum):
    EVENT_ALTERED = "The event's content or place is not what its hash was made from."
    EVENTS_MISSING = "One or more events are missing, from this one on."
    OUT_OF_ORDER = "The event is repeated, or comes after a later one."
    LINK_BROKEN = "The event's prev_hash is not the hash of the event before it."
    CHAIN_REWRITTEN = "The event's hash is not the one that was signed: it, or an earlier event, was replaced."
    TAIL_CUT = "The log is known to have gone on, but the events from this one on are gone."
    BAD_SIGNATURE = "The checkpoint is damaged, is another tenant's, or was not signed by a trusted key."
    ANCHOR_MISSING = "The checkpoint has no copy in the anchor folder."
    LINE_MALFORMED = "The line at this place in the export is not as the server writes it."
    OTHER_TENANT = "The event names another tenant than the first line of the export."
    EXPORT_UNSIGNED = "No checkpoint closes the export: it was cut short or added to, or the server found a break."


@dataclass(frozen=True, slots=True)
class Break:
    seq: int
    fault: Fault

    @property
    def kind(self) -> str:
        return self.fault.name.lower()


class ChainCheck:
    """Takes events in order, each checkpoint straight after its event, and then `finish`."""

    def __init__(self, tenant_id: str, trusted_keys: TrustedKeys, first_seq: int = 1) -> None:
        self.tenant_id, self.first_seq, self._trusted_keys = tenant_id, first_seq, trusted_keys
        self.events = 0
        self.last_seq = first_seq - 1
        self.breaks: list[Break] = []
        self.break_count = 0
        # None until the first event of a stretch that begins in mid-chain.
        self._last_hash = NO_HASH if first_seq == 1 else None
        self._signed_seq = 0

    def add_event(self, event: Event) -> None:
        self.events += 1
        if not has_true_hash(self.tenant_id, event):
            self.report(event.seq, Fault.EVENT_ALTERED)
        if event.seq <= self.last_seq:
            self.report(event.seq, Fault.OUT_OF_ORDER)
            return
        if event.seq > self.last_seq + 1:
            self.report(self.last_seq + 1, Fault.EVENTS_MISSING)
        elif self._last_hash not in (event.prev_hash, None):
            self.report(event.seq, Fault.LINK_BROKEN)
        self.last_seq, self._last_hash = event.seq, event.hash

    def add_checkpoint(self, checkpoint: Checkpoint) -> bool:
        """Whether it is genuine, and agrees with the chain."""
        keys = self._trusted_keys(checkpoint.key_id)
        if checkpoint.tenant_id != self.tenant_id or not any(map(checkpoint.is_signed_by, keys)):
            self.report(checkpoint.seq, Fault.BAD_SIGNATURE)
            return False
        self._signed_seq = max(self._signed_seq, checkpoint.seq)
        if checkpoint.seq > self.last_seq:
            return False  # Its event is gone, which the next event or `finish` reports.
        if checkpoint.seq < self.last_seq:
            self.report(checkpoint.seq, Fault.OUT_OF_ORDER)
            return False
        if checkpoint.hash != self._last_hash:
            self.report(checkpoint.seq, Fault.CHAIN_REWRITTEN)
            return False
        return True

    def finish(self, expected_seq: int = 0) -> None:
        """`expected_seq` is an event that the stretch is known to reach, beyond what its checkpoints say."""
        if self.last_seq < max(self._signed_seq, expected_seq):
            self.report(self.last_seq + 1, Fault.TAIL_CUT)

    def report(self, seq: int, fault: Fault) -> None:
        self.break_count += 1
        if len(self.breaks) < MAX_LISTED_BREAKS:
            self.breaks.append(Break(seq, fault))
