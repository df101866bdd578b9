"""An event, and its hash. Stored logs depend on this format, so it never changes."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

NO_HASH = "0" * 64  # The prev_hash of a tenant's first event.


# A tuple, as millions are made in one request. Each field is held exactly as it is hashed.
class Event(NamedTuple):
    seq: int
    event_id: str
    occurred_at: str
    actor_kind: str
    actor_id: str
    request_id: str
    action: str
    target_type: str
    target_id: str
    payload: str
    prev_hash: str
    hash: str


def event_hash(tenant_id: str, seq: int, fields: Sequence[str]) -> str:
    """`fields` run from event_id to prev_hash. None that is stored holds U+0000, so they split in only one way."""
    return sha256("\0".join(("l10n-audit-event-1", tenant_id, str(seq), *fields)).encode()).hexdigest()


def has_true_hash(tenant_id: str, event: Event) -> bool:
    return event_hash(tenant_id, event.seq, event[1:-1]) == event.hash
