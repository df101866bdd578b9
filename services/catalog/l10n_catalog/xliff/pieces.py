"""Cuts a unit's texts into prose, codes to protect, and characters that XML cannot carry."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from l10n_language.messages import Syntax, code_spans

NOT_IN_XML = re.compile("([\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff])")
# The frame of an ICU plural stays text, since a translator must add variants to it; so do escapes, such as ''.
_LEFT_AS_TEXT = ("structure", "escape")


class Inline(NamedTuple):
    id: str
    original: str
    is_character: bool


Pieces = list[str | Inline]


def cut(source: str, target: str, syntax: Syntax | None) -> tuple[Pieces, Pieces]:
    """A code of the target has the id of its like in the source. Without a syntax, placeholders stay text."""
    if syntax is None and not NOT_IN_XML.search(source + target):
        return [source], [target]
    ids = map(str, count(1))
    source_pieces: Pieces = []
    unmatched: defaultdict[str, deque[str]] = defaultdict(deque)
    for text, kind in _parts(source, syntax):
        if kind != "prose":
            unmatched[text].append(next(ids))
        source_pieces.append(text if kind == "prose" else Inline(unmatched[text][-1], text, kind == "character"))
    return source_pieces, [
        text
        if kind == "prose"
        else Inline(unmatched[text].popleft() if unmatched[text] else next(ids), text, kind == "character")
        for text, kind in _parts(target, syntax)
    ]


def _parts(text: str, syntax: Syntax | None) -> Iterator[tuple[str, str]]:
    position = 0
    for code in code_spans(text, syntax) if syntax else ():
        original = text[code.start : code.end]
        if code.kind not in _LEFT_AS_TEXT and not NOT_IN_XML.search(original):
            yield from _prose(text[position : code.start])
            yield original, "code"
            position = code.end
    yield from _prose(text[position:])


def _prose(text: str) -> Iterator[tuple[str, str]]:
    return ((part, "character" if index % 2 else "prose") for index, part in enumerate(NOT_IN_XML.split(text)))
