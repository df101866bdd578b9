"""Reads an audit export and its keys from files, and reports on it."""

import codecs
import json
import re
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from l10n_chain.exports import ExportCheck, check_export
from l10n_chain.ndjson import MalformedLineError
from l10n_cli.errors import ClientError

_MAX_LINE_BYTES = 4 << 20  # No event comes near this. A longer line is read in pieces, which are malformed.


def read_keys(given: str) -> list[Ed25519PublicKey]:
    try:
        if re.fullmatch("[0-9a-fA-F]{64}", given):
            texts = [given]
        else:
            texts = [key["public_key"] for key in json.loads(Path(given).read_bytes())["keys"]]
        return [Ed25519PublicKey.from_public_bytes(bytes.fromhex(text)) for text in texts]
    except (OSError, ValueError, LookupError, TypeError):
        raise ClientError(
            "--key takes 64 hexadecimal digits, or a readable file that holds the answer of GET /v1/audit/keys "
            "or of `l10n-admin audit keys`."
        ) from None


def check_file(file: BinaryIO, keys: list[Ed25519PublicKey]) -> ExportCheck:
    lines = iter(partial(file.readline, _MAX_LINE_BYTES), b"")
    first = next(lines, b"").removeprefix(codecs.BOM_UTF8)
    try:
        result = check_export(chain([first], lines), keys)
    except MalformedLineError:
        raise ClientError(
            "The first line is not one of an NDJSON export. Download it with format=ndjson, and keep it as it "
            "came: in UTF-8, and not reformatted. A CEF export cannot be verified."
        ) from None
    if result is None:
        raise ClientError("The export is empty, so there is nothing to verify.")
    return result


def as_json(result: ExportCheck) -> str:
    checked = result.chain
    report = {
        "tenant_id": checked.tenant_id,
        "from_seq": checked.first_seq,
        "to_seq": checked.last_seq,
        "events": checked.events,
        "checkpoints_verified": result.checkpoints_verified,
        "exported_at": result.exported_at or None,
        "breaks": [{"seq": found.seq, "kind": found.kind, "detail": found.fault.value} for found in checked.breaks],
        "break_count": checked.break_count,
    }
    return json.dumps(report)


def as_text(result: ExportCheck) -> str:
    """No text from the file is shown unless it was signed, so a forged one cannot write to the terminal."""
    checked = result.chain
    if not checked.break_count:
        return (
            f"Verified: events {checked.first_seq} to {checked.last_seq} of tenant {checked.tenant_id}, "
            f"exported at {result.exported_at}. Checkpoints: {result.checkpoints_verified}."
        )
    lines = [f"seq {found.seq}: {found.kind}: {found.fault.value}" for found in checked.breaks]
    return "\n".join([*lines, f"NOT verified. Breaks: {checked.break_count}. Events read: {checked.events}."])
