"""The types that routes use for their parameters and bodies."""

import re
from typing import Annotated, Any, ClassVar

from fastapi import Query
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo, WithJsonSchema, field_validator

from l10n_proto.api.v1.common_pb2 import Page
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
