"""Events and checkpoints as lines of the Common Event Format, for a SIEM."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from importlib.metadata import version

from l10n_chain.checkpoints import Checkpoint
from l10n_chain.events import Event

_DEVICE = f"CEF:0|L10n|L10n|{version('l10n')}"
_EPOCH = datetime.fromtimestamp(0, UTC)
# CEF has no escape for these, and a log shipper may take one for the end of a line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def event_line(tenant_id: str, event: Event) -> bytes:
    return (
        f"{_DEVICE}|{_header(event.action)}|{_header(event.action)}|3|{_time(event.occurred_at)}"
        f"externalId={event.event_id} act={_repeated(event.action)} suid={_repeated(event.actor_id)} "
        f"cn1Label=seq cn1={event.seq} cs1Label=tenant_id cs1={tenant_id} "
        f"cs2Label=hash cs2={event.hash} cs3Label=prev_hash cs3={event.prev_hash} "
        f"cs4Label=target_type cs4={_repeated(event.target_type)} cs5Label=target_id cs5={_value(event.target_id)} "
        f"cs6Label=request_id cs6={_repeated(event.request_id)} "
        f"flexString1Label=actor_kind flexString1={_repeated(event.actor_kind)} msg={_value(event.payload)}"
    ).encode()


def checkpoint_line(checkpoint: Checkpoint) -> bytes:
    return (
        f"{_DEVICE}|checkpoint|checkpoint|1|{_time(checkpoint.signed_at)}"
        f"cn1Label=seq cn1={checkpoint.seq} cn2Label=export_from cn2={checkpoint.export_from} "
        f"cs1Label=tenant_id cs1={_value(checkpoint.tenant_id)} cs2Label=hash cs2={_value(checkpoint.hash)} "
        f"cs3Label=signed_at cs3={_value(checkpoint.signed_at)} cs4Label=key_id cs4={_value(checkpoint.key_id)} "
        f"cs5Label=signature cs5={_value(checkpoint.signature)}"
    ).encode()


def _printable(text: str) -> str:
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", text)


@lru_cache(maxsize=256)
def _header(text: str) -> str:
    return _printable(text.replace("\\", "\\\\").replace("|", "\\|"))


def _value(text: str) -> str:
    return _printable(text.replace("\\", "\\\\").replace("=", "\\=").replace("\n", "\\n").replace("\r", "\\r"))


_repeated = lru_cache(maxsize=256)(_value)


@lru_cache(maxsize=1)
def _time(text: str) -> str:
    try:
        return f"rt={(datetime.fromisoformat(text) - _EPOCH) // timedelta(milliseconds=1)} "
    except (ValueError, TypeError):
        return ""  # A log that was tampered with must still be exported.
