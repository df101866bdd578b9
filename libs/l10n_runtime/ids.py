"""Ids are UUIDs in their canonical text form."""

import secrets
import time
import uuid

NIL_ID = str(uuid.UUID(int=0))


def new_id() -> str:
    """A version 7 UUID, so that a list ordered by id is in order of creation."""
    milliseconds, nanoseconds = divmod(time.time_ns(), 1_000_000)
    fraction = nanoseconds * 4096 // 1_000_000
    return str(uuid.UUID(int=milliseconds << 80 | 7 << 76 | fraction << 64 | 2 << 62 | secrets.randbits(62)))


def new_ids(count: int) -> list[str]:
    """Ascending ids, so that rows made together keep their order and sit together in indexes."""
    prefix = new_id()[:-6]
    return [f"{prefix}{index:06x}" for index in range(count)]


def short_id(full_id: str) -> str:
    """The form used in permission names, for ids from `new_id`: its last, random, digits."""
    return full_id[-12:]
