"""Events and checkpoints as lines of JSON: the form of an export, and of an anchor."""

from dataclasses import asdict, astuple

import orjson

from l10n_chain.checkpoints import Checkpoint
from l10n_chain.events import Event

_PAYLOAD_FIELD = b',"payload":'
_EVENT_TYPES = [str, int, *[str] * 11]
_CHECKPOINT_TYPES = [str, int, str, str, int, str, str]


class MalformedLineError(ValueError):
    """The line is not, byte for byte, one that this module writes."""


def event_line(tenant_id: str, event: Event) -> bytes:
    # The payload comes last, so that a reader can take its exact bytes.
    fields = {
        "type": "event",
        "tenant_id": tenant_id,
        "seq": event.seq,
        "event_id": event.event_id,
        "occurred_at": event.occurred_at,
        "actor_kind": event.actor_kind,
        "actor_id": event.actor_id,
        "request_id": event.request_id,
        "action": event.action,
        "target_type": event.target_type,
        "target_id": event.target_id,
        "prev_hash": event.prev_hash,
        "hash": event.hash,
        "payload": orjson.Fragment(event.payload),
    }
    return orjson.dumps(fields)


def checkpoint_line(checkpoint: Checkpoint) -> bytes:
    return orjson.dumps({"type": "checkpoint"} | asdict(checkpoint))


def read_line(line: bytes) -> tuple[str, Event | Checkpoint]:
    """The tenant, and the record. Strict, so that no added or repeated field can ride along unchecked."""
    record: Event | Checkpoint
    try:
        fields = orjson.loads(line)
        if fields.pop("type") == "checkpoint":
            record = Checkpoint(**fields)
            tenant_id = record.tenant_id
            is_exact = list(map(type, astuple(record))) == _CHECKPOINT_TYPES and checkpoint_line(record) == line
        else:
            tenant_id = fields.pop("tenant_id")
            fields["payload"] = line.partition(_PAYLOAD_FIELD)[2][:-1].decode()
            record = Event(**fields)
            is_exact = list(map(type, (tenant_id, *record))) == _EVENT_TYPES and event_line(tenant_id, record) == line
    except (ValueError, LookupError, TypeError, AttributeError):
        raise MalformedLineError from None
    if not is_exact:
        raise MalformedLineError
    return tenant_id, record
