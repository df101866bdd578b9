"""The types that routes use for their parameters and bodies."""

import re
from typing import Annotated, Any, ClassVar

from fastapi import Header, Query
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    WithJsonSchema,
    field_validator,
)

from l10n_proto.api.v1.common_pb2 import Page
from l10n_runtime.errors import InvalidError
from l10n_runtime.ids import NIL_ID

UUID_PATTERN = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
MAX_INT32, MAX_INT64 = 2**31 - 1, 2**63 - 1


def _uuid(text: str) -> str:
    if not UUID_PATTERN.fullmatch(text):
        raise ValueError("Must be a UUID")
    return text.lower()


def _uuid_or_nil(text: str) -> str:
    return text.lower() if UUID_PATTERN.fullmatch(text) else NIL_ID


_UUID_SCHEMA = WithJsonSchema({"type": "string", "format": "uuid"})
Uuid = Annotated[str, AfterValidator(_uuid), _UUID_SCHEMA]
# An id in a path. A malformed one names nothing, so it gets its 404 from the service, in the usual order of checks.
PathId = Annotated[str, AfterValidator(_uuid_or_nil), _UUID_SCHEMA]
Cursor = Annotated[Uuid | None, Query(description="The next_cursor of the page before.")]
Limit = Annotated[int, Query(ge=1, le=500)]
DEFAULT_LIMIT = 50
OptionalLimit = Annotated[int | None, Query(ge=1, le=500, description="Without it, the whole list.")]
NO_LIMIT = MAX_INT32


def page(cursor: str | None, limit: int) -> Page:
    return Page(after=cursor or "", limit=limit)


def _sendable(text: object) -> object:
    """Protobuf cannot carry a lone surrogate. As U+0000 it gets the same refusal, from the service, in its turn."""
    return UNSTORABLE.sub("\0", text) if isinstance(text, str) else text


SENDABLE = BeforeValidator(_sendable)


def distinct(name: str) -> AfterValidator:
    """For a list whose items must differ in one field."""

    def check(items: list[BaseModel]) -> list[BaseModel]:
        if len({getattr(item, name) for item in items}) < len(items):
            raise ValueError(f"Two items have the same {name}")
        return items

    return AfterValidator(check)


def _holds_unstorable(value: object) -> bool:
    if isinstance(value, dict):
        return _holds_unstorable([*value, *value.values()])
    if isinstance(value, list):
        return any(map(_holds_unstorable, value))
    return isinstance(value, str) and UNSTORABLE.search(value) is not None


class Body(BaseModel):
    """A JSON body: no unknown fields, no coercion, and no text that PostgreSQL cannot hold."""

    model_config = ConfigDict(extra="forbid", strict=True)
    # Fields whose text a service judges, with a code of its own.
    judged_by_service: ClassVar[frozenset[str]] = frozenset()

    @field_validator("*")
    @classmethod
    def _storable(cls, value: Any, info: ValidationInfo) -> Any:
        if info.field_name not in cls.judged_by_service and _holds_unstorable(value):
            raise ValueError("Must not hold U+0000 or a lone surrogate")
        return value


Slug = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{1,62}$")]
Name = Annotated[str, Field(max_length=200)]
# The services judge a tag, so that its refusal has a `locale_` code and comes in its turn.
LocaleTag = Annotated[str, Field(min_length=1, max_length=255)]
LocaleQuery = Annotated[str, Query(min_length=1, max_length=255, description="A BCP 47 tag.")]
LOCALE_REFUSALS = (
    "locale_ill_formed, locale_invalid_subtag, locale_deprecated_no_replacement, locale_not_translatable, "
    "locale_script_required, locale_too_long"
)
LANGUAGE_CORE = "language_core_unavailable"
LOCALE_ERRORS = {422: LOCALE_REFUSALS, 503: LANGUAGE_CORE}
IfNoneMatch = Annotated[str | None, Header(alias="If-None-Match", description="An ETag. If it is current: 304.")]


def require_parameter(holds: bool, parameter: str, rule: str) -> None:
    if not holds:
        raise InvalidError("invalid_parameter", f"{parameter} {rule}.", field=parameter)


def entity_tags(header: str | None) -> list[str]:
    """The tags that If-None-Match lists, without their quotes. It compares weakly."""
    return [tag.strip().removeprefix("W/").strip('"') for tag in header.split(",")] if header else []
