"""Checks an NDJSON export with nothing but public keys."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from l10n_chain.events import Event
from l10n_chain.ndjson import MalformedLineError, read_line
from l10n_chain.verification import ChainCheck, Fault


@dataclass(frozen=True, slots=True)
class ExportCheck:
    chain: ChainCheck
    checkpoints_verified: int
    # When the server signed the checkpoint that closes the export; empty if there is no such valid one.
    exported_at: str


def check_export(lines: Iterable[bytes], keys: Sequence[Ed25519PublicKey]) -> ExportCheck | None:
    """None if there is no line. Raises MalformedLineError if the first is not one of an export."""
    check, checkpoints, exported_at, is_closed = None, 0, "", False
    for line in filter(None, map(bytes.strip, lines)):
        exported_at, is_closed = "", False
        try:
            tenant_id, record = read_line(line)
        except MalformedLineError:
            if check is None:
                raise
            check.report(check.last_seq + 1, Fault.LINE_MALFORMED)
            continue
        check = check or ChainCheck(tenant_id, lambda _: reversed(keys), record.seq)
        if isinstance(record, Event):
            if tenant_id != check.tenant_id:
                check.report(record.seq, Fault.OTHER_TENANT)
            else:
                check.add_event(record)
            continue
        is_closed = bool(record.export_from)
        if check.add_checkpoint(record):
            checkpoints += 1
            exported_at = record.signed_at if is_closed else ""
            if is_closed and record.export_from < check.first_seq:
                check.report(record.export_from, Fault.EVENTS_MISSING)
    if check is None:
        return None
    check.finish()
    if not is_closed:
        check.report(check.last_seq, Fault.EXPORT_UNSIGNED)
    return ExportCheck(check, checkpoints, exported_at)
