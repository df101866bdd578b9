"""The limits on a file, and refusals that say where the fault is without quoting it."""

import time

from l10n_proto.api.v1.common_pb2 import Position
from l10n_runtime.errors import UnprocessableError

MAX_BYTES = 50 * 1024 * 1024
MAX_DEPTH = 64
MAX_UNITS = 250_000
MAX_NODES = 1_000_000
MAX_KEY_LENGTH = 16_384
MAX_TOTAL_KEY_LENGTH = 64_000_000  # Each key repeats its parents', so a small file can name far more than it holds.
MAX_ESCAPED_LENGTH = 1_000_000
MAX_PARSE_SECONDS = 20


def line_at(text: str, offset: int) -> int:
    return text.count("\n" if "\n" in text else "\r", 0, offset) + 1


def line_start(text: str, offset: int, within: int = MAX_BYTES) -> int:
    earliest = max(offset - within, 0)
    start = text.rfind("\n", earliest, offset) + 1 or earliest
    return text.rfind("\r", start, offset) + 1 or start


def refusal(code: str, detail: str, text: str = "", offset: int = 0, first: int | None = None) -> UnprocessableError:
    position = Position(line=line_at(text, offset), column=offset - line_start(text, offset) + 1)
    if first is not None:
        position.first_line = line_at(text, first)
    return UnprocessableError(code, detail, facts=position)


class Budget:
    """Stops a scan that has met too many members, or used too much processor time."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._deadline = time.thread_time() + MAX_PARSE_SECONDS

    def check(self, members: int, offset: int) -> None:
        if members > MAX_NODES:
            detail = f"A file has at most {MAX_NODES:,} values, tags or comments. Split it."
            raise refusal("too_many_units", detail, self._text, offset)
        if time.thread_time() > self._deadline:
            detail = f"The file was not read within {MAX_PARSE_SECONDS} seconds. Split it."
            raise refusal("parse_timeout", detail, self._text, offset)

    def check_escaped(self, written: str, offset: int) -> None:
        """To be called before a text's escapes are resolved, one by one."""
        if len(written) > MAX_ESCAPED_LENGTH:
            detail = f"A text with escapes has at most {MAX_ESCAPED_LENGTH:,} characters."
            raise refusal("value_unrepresentable", detail, self._text, offset)
        if len(written) > 1000:
            self.check(0, offset)

    def check_depth(self, depth: int, offset: int) -> None:
        if depth >= MAX_DEPTH:
            raise refusal("nesting_too_deep", f"A file nests at most {MAX_DEPTH} levels deep.", self._text, offset)
