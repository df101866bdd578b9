"""Conversions between domain values and their protobuf forms, and the pieces that long content streams in."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, TypeVar

from google.protobuf.descriptor import EnumDescriptor

from l10n_language.values import Value
from l10n_proto.api.v1.common_pb2 import Forms
from l10n_runtime.errors import InvalidError

CHUNK_BYTES = 1 << 20
Item = TypeVar("Item")


@cache
def enum_words(enum: EnumDescriptor) -> dict[int, str]:
    """TRANSLATION_STATE_DRAFT is the word "draft": in the database, in rules and in JSON."""
    prefix = enum.values_by_number[0].name.removesuffix("UNSPECIFIED")
    return {value.number: value.name.removeprefix(prefix).lower() for value in enum.values if value.number}


@cache
def to_enum(enum: Any, word: str | None) -> Any:
    return ({None: 0} | {name: number for number, name in enum_words(enum.DESCRIPTOR).items()})[word]


def from_enum(enum: Any, number: int) -> str:
    """The value's word; empty if it is unspecified."""
    return enum_words(enum.DESCRIPTOR).get(number, "")


def optional(message: Any, name: str) -> Any:
    """The field's value, or None if it is absent."""
    return getattr(message, name) if message.HasField(name) else None


def to_forms(forms: dict[str, str]) -> Forms:
    return Forms(**forms)


def from_forms(forms: Forms) -> dict[str, str]:
    return {field.name: text for field, text in forms.ListFields()}


def value_of(message: Any) -> Value:
    """The value of a message that has the fields `text` and `forms`."""
    return from_forms(message.forms) if message.HasField("forms") else message.text


def value_fields(value: Value) -> dict[str, Any]:
    """The reverse of `value_of`, as arguments for the message's constructor."""
    return {"text": value} if isinstance(value, str) else {"forms": value}


def value_size(value: Value) -> int:
    """Roughly, in characters: enough to cut a list into messages."""
    return len(value) if isinstance(value, str) else sum(map(len, value.values()))


def upload_parts(request_type: Callable[..., Item], header: Any, content: bytes) -> list[Item]:
    """The stream that `received_upload` reads."""
    header.size = len(content)
    return [request_type(header=header), *(request_type(chunk=chunk) for chunk in chunks(content))]


def received_upload(parts: Iterator[Any]) -> tuple[Any, bytes]:
    """The `header` of a stream's first message, and the `chunk`s of the others."""
    header = next(parts).header
    content = b"".join(part.chunk for part in parts)
    if len(content) != header.size:  # A cancelled stream can look like one that has ended.
        raise InvalidError("invalid_body", "The upload ended early.")
    return header, content


def chunks(content: bytes) -> Iterator[bytes]:
    return (content[start : start + CHUNK_BYTES] for start in range(0, len(content), CHUNK_BYTES))


def batches(items: Iterable[Item], size_of: Callable[[Item], int], limit: int = CHUNK_BYTES) -> Iterator[list[Item]]:
    """Groups items so that no group passes `limit`, unless one item does by itself."""
    batch: list[Item] = []
    total = 0
    for item in items:
        size = size_of(item)
        if batch and total + size > limit:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size
    if batch:
        yield batch
