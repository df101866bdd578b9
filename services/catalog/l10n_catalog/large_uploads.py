"""Reading a file takes about ten times its size in memory, so large ones take turns. Small ones never wait."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from threading import Lock
from typing import Any

from l10n_runtime.errors import UnavailableError
from l10n_runtime.transaction import Call
from l10n_runtime.wire import received_upload

_LARGE_BYTES = 8 << 20
_turn = Lock()


@contextmanager
def receiving(parts: Iterator[Any], call: Call) -> Iterator[tuple[Any, bytes]]:
    """Like `received_upload`. A large file's turn lasts until the block ends."""
    first = next(parts)
    with ExitStack() as stack:
        if first.header.size > _LARGE_BYTES:
            if not _turn.acquire(timeout=max(0, call.seconds_left / 2)):
                detail = "Other large files are being read. Send this one again, with the same Idempotency-Key."
                raise UnavailableError("service_unavailable", detail, headers={"Retry-After": "10"})
            stack.callback(_turn.release)
        yield received_upload(chain([first], parts))
