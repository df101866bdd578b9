"""The one JSON spelling that is hashed, and the strict reading of what arrives."""

import hashlib
import json
from typing import Any, NoReturn


def canonical_json(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False).encode()


def sha256_hex(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def strict_json(content: bytes) -> Any:
    """Raises ValueError for anything but UTF-8 without a BOM, and for a repeated key or a number that is not finite."""
    try:
        return json.loads(content.decode(), object_pairs_hook=_distinct, parse_constant=_refuse, parse_float=_finite)
    except RecursionError:
        raise ValueError("The JSON is nested too deeply") from None


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) != len(pairs):
        raise ValueError("A key is repeated")
    return members


def _finite(text: str) -> float:
    return number if abs(number := float(text)) != float("inf") else _refuse(text)


def _refuse(_: str) -> NoReturn:
    raise ValueError("A number is not finite")
