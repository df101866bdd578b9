"""Finds glossary terms in prose, in a time that does not depend on the size of the glossary."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from l10n_language.messages.model import VARIANT_BREAK

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han have no spaces between words, and Korean joins particles to them.
_UNSPACED = (
    r"\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
    r"\U00020000-\U0003ffff"
)
_LATIN = r"0-9A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u02af\u0300-\u036f\u1e00-\u1eff"
_UNSEEN = re.compile("[\xad\u200b\u200e\u200f\u2060\u061c]")


@dataclass(frozen=True, slots=True)
class Term:
    kind: str  # term, dnt or forbidden
    source: str
    target: str


@dataclass(slots=True)
class _Node:
    terms: list[Term] = field(default_factory=list)
    following: dict[str, "_Node"] = field(default_factory=dict)


@cache
def _token() -> re.Pattern[str]:
    """A word of one script, or one sign. `\\w` lacks the combining marks that Indic words are full of."""
    marks = "".join(c for c in map(chr, range(0x0483, 0x0E00)) if unicodedata.category(c)[0] == "M")
    return re.compile(rf"[{_LATIN}]++|(?:[^\W_{_LATIN}{_UNSPACED}]++|[{marks}])++|[\S{VARIANT_BREAK}]")


def normalized(text: str) -> str:
    return text if text.isascii() else _UNSEEN.sub("", unicodedata.normalize("NFC", text))


def folded(text: str) -> str:
    """The same for any letter case, Turkish İ included, and either apostrophe."""
    return text.lower() if text.isascii() else normalized(text).casefold().replace("i̇", "i").replace("’", "'")


class TermIndex:
    """A trie of words."""

    def __init__(self, entries: Iterable[tuple[str, Term]], *, exact: bool = False) -> None:
        self._prepare = normalized if exact else folded
        self._root = _Node()
        for text, term in entries:
            node = self._root
            for token in _token().findall(self._prepare(text)):
                node = node.following.get(token) or node.following.setdefault(token, _Node())
            node.terms.append(term)
        self.empty = not self._root.following

    def find(self, prose: str, *, longest_only: bool = False) -> list[list[Term]]:
        """For each wording found, the terms that have it. `longest_only` leaves out a term inside a longer one."""
        tokens, first = _token().findall(self._prepare(prose)), self._root.following
        if first.keys().isdisjoint(tokens):
            return []
        found: dict[int, list[Term]] = {}
        covered = 0
        for start, token in enumerate(tokens):
            node, end, here = first.get(token), start + 1, []
            while node:
                if node.terms:
                    here.append((end, node.terms))
                node, end = node.following.get(tokens[end]) if end < len(tokens) else None, end + 1
            if here and longest_only:
                here, covered = here[-1:] if here[-1][0] > covered else [], max(covered, here[-1][0])
            for _, terms in here:
                found[id(terms)] = terms
        return list(found.values())
