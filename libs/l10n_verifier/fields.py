"""The protocol's basic types. Each function returns the value that it has checked, or raises RuleError."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from l10n_verifier.errors import RuleError, require

MAX_TEXT_BYTES = 2_000_000
MAX_RECEIPT_LENGTH = 16_384
TOKEN_PATTERN = r"[A-Za-z0-9_.:-]{1,256}"
_TOKEN = re.compile(TOKEN_PATTERN)
_SHA256 = re.compile(r"[0-9a-f]{64}")
_UNSENDABLE = re.compile("[\0\ud800-\udfff]")


def members(value: Any, field: str, *names: str) -> dict[str, Any]:
    if not isinstance(value, dict) or value.keys() != set(names):
        raise RuleError(field, f"must be an object of exactly {', '.join(names)}")
    return value


def items(value: Any, field: str, at_most: int) -> Sequence[Any]:
    if not isinstance(value, list | tuple) or len(value) > at_most:
        raise RuleError(field, f"must be a list of at most {at_most} items")
    return value


def token(value: Any, field: str) -> str:
    if not isinstance(value, str) or not _TOKEN.fullmatch(value):
        raise RuleError(field, "must be 1 to 256 ASCII letters, digits or signs of _.:-")
    return value


def digest(value: Any, field: str) -> str:
    if not isinstance(value, str) or not _SHA256.fullmatch(value):
        raise RuleError(field, "must be a SHA-256 in lower-case hexadecimal")
    return value


def integer(value: Any, field: str, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:  # True and 2.0 would pass a comparison.
        raise RuleError(field, f"must be an integer from {least} to {most}")
    return value


def is_native_text(value: str) -> bool:
    return bool(value.strip()) and not _UNSENDABLE.search(value) and unicodedata.is_normalized("NFC", value)


def text_bytes(value: Any, field: str) -> bytes:
    fits = isinstance(value, str) and len(value) <= MAX_TEXT_BYTES
    require(fits and is_native_text(value), field, f"must be NFC text of at most {MAX_TEXT_BYTES} bytes, without NUL")
    content: bytes = value.encode()
    require(len(content) <= MAX_TEXT_BYTES, field, f"must be at most {MAX_TEXT_BYTES} bytes")
    return content


def receipt_text(value: Any) -> str:
    if not (isinstance(value, str) and len(value) <= MAX_RECEIPT_LENGTH and is_native_text(value)):
        raise RuleError("receipt", f"must be NFC text of 1 to {MAX_RECEIPT_LENGTH} characters, without NUL")
    require(value == value.strip(), "receipt", "must not begin or end with whitespace")
    return value
