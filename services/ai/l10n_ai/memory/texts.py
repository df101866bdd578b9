"""Finds, among many texts, those that are like one. Pure.

A short query is compared with every text of a length that could match. That is too slow for a long one, which is
compared only with the texts that share one of its rarer words.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from rapidfuzz import fuzz, process

MIN_SCORE = 75
_LENGTHS_IN_BUCKET = 8
_LONG_QUERY = 40
_STEM = 5  # Letters of a word that count, so that an ending or a full stop does not hide it.
_LONGEST_WORD = 12  # More is a clause of a script without spaces, or an address: it can differ and still match.
_RARE_SHARE = 0.7  # Of a query's characters. A text that has none of so many of its words is hardly ever a match.
Scored = tuple[str, float]


def bytes_to_hold(text: str) -> int:
    return sys.getsizeof(text) + 16 + 12 * text.count(" ")


class Texts:
    def __init__(self, *, by_words: bool) -> None:
        """`by_words` takes longer to fill, and pays where there are many queries."""
        self._by_length: dict[int, list[str]] = defaultdict(list)
        self._by_stem: dict[str, list[str]] | None = defaultdict(list) if by_words else None

    def add(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._by_length[len(text) // _LENGTHS_IN_BUCKET].append(text)
            if self._by_stem is not None and len(text) >= _LONG_QUERY * 3 // 5:
                for stem in {word[:_STEM] for word in text.lower().split()}:
                    self._by_stem[stem].append(text)

    def like(self, query: str, limit: int) -> Iterator[Scored]:
        """At least the best `limit`, in no order."""
        groups = self._of_fitting_length(query)
        if (sharing := self._sharing_words(query)) and sum(map(len, sharing)) < sum(map(len, groups)) // 2:
            groups = [list(dict.fromkeys(chain.from_iterable(sharing)))]
        for texts in groups:
            for text, score, _ in process.extract(query, texts, scorer=fuzz.ratio, score_cutoff=MIN_SCORE, limit=limit):
                yield text, score

    def _of_fitting_length(self, query: str) -> list[list[str]]:
        # A ratio of 75 needs the shorter text to be at least three fifths of the longer.
        shortest, longest = len(query) * 3 // 5, len(query) * 5 // 3
        buckets = range(shortest // _LENGTHS_IN_BUCKET, longest // _LENGTHS_IN_BUCKET + 1)
        return [texts for bucket in buckets if (texts := self._by_length.get(bucket))]

    def _sharing_words(self, query: str) -> list[list[str]] | None:
        """The texts with each of the query's rarer words; None if words are no guide to it."""
        if self._by_stem is None or len(query) < _LONG_QUERY:
            return None
        words = [(self._by_stem.get(word[:_STEM], []), len(word)) for word in query.lower().split()]
        sharing, uncovered = [], len(query) * _RARE_SHARE
        for texts, length in sorted(words, key=lambda word: len(word[0])):
            sharing.append(texts)
            if (uncovered := uncovered - min(length + 1, _LONGEST_WORD)) <= 0:
                return sharing
        return None
