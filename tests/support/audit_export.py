"""A small audit export, made without a server."""

from dataclasses import replace

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from l10n_chain.checkpoints import Checkpoint
from l10n_chain.events import NO_HASH, Event, event_hash
from l10n_chain.ndjson import checkpoint_line, event_line

TENANT = "11111111-1111-4111-8111-111111111111"
KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
MOMENT = "2027-01-04T10:00:00.000000Z"


def signed(event, export_from=0):
    checkpoint = Checkpoint(TENANT, event.seq, event.hash, MOMENT, export_from, "1")
    return replace(checkpoint, signature=KEY.sign(checkpoint.statement).hex())


def chain(count, target_id="f", payload='{"locale":"é"}'):
    events, last_hash = [], NO_HASH
    for seq in range(1, count + 1):
        event_id = f"00000000-0000-7000-8000-{seq:012}"
        fields = event_id, MOMENT, "member", "m", "r", "export", "file", target_id, payload, last_hash
        last_hash = event_hash(TENANT, seq, fields)
        events.append(Event(seq, *fields, last_hash))
    return events


def export_lines():
    """Events 1 to 3, a checkpoint, events 4 to 6, and the closing checkpoint."""
    events = chain(6)
    lines = [event_line(TENANT, event) for event in events]
    return [*lines[:3], checkpoint_line(signed(events[2])), *lines[3:], checkpoint_line(signed(events[5], 1))]
