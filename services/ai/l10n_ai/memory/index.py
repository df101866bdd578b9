"""Each tenant's source texts, held in this process so that rapidfuzz can scan them.

The index only proposes texts. Which of them have a translation that the caller may see is read from the database,
so nothing here is ever removed or invalidated: before each search, a replica reads the texts that it has not seen.
"""

from collections.abc import Iterator, Sequence
from threading import Lock

from cachetools import LRUCache

from l10n_ai.memory.texts import Scored, Texts, bytes_to_hold
from l10n_runtime.database import Session

_PAGE = 5000
_EMPTY_BYTES = 1000


class _Held(Texts):
    def __init__(self) -> None:
        super().__init__(by_words=True)
        self.position, self.size = 0, _EMPTY_BYTES
        self.lock = Lock()


class SourceIndex:
    def __init__(self, max_bytes: int) -> None:
        self._held: LRUCache[tuple[str, str], _Held] = LRUCache(max_bytes, lambda texts: texts.size)
        self._lock = Lock()

    def nearest(self, session: Session, locale: str, queries: Sequence[str], limit: int) -> list[list[Scored]]:
        """For each query, the `limit` texts that are most like it, best first."""
        found: list[list[Scored]] = [[] for _ in queries]
        for texts in self._all_texts(session, locale):
            for query, best in zip(queries, found, strict=True):
                best[:] = sorted([*best, *texts.like(query, limit)], key=lambda scored: -scored[1])[:limit]
        return found

    def _all_texts(self, session: Session, locale: str) -> Iterator[Texts]:
        """Those that are held, and then, page by page, any that there is no room for."""
        key = session.tenant_id, locale
        with self._lock:
            held = self._held.setdefault(key, _Held())
        with held.lock:
            pages, overflow = _pages(session, locale, held.position), None
            for rows in pages:
                size = held.size + sum(bytes_to_hold(text) for _, text in rows)
                if size > self._held.maxsize:
                    overflow = rows
                    break
                held.add(text for _, text in rows)
                held.position, held.size = rows[-1][0], size
                with self._lock:
                    self._held[key] = held  # Counts its new size, and drops the least used to make room.
        yield held
        while overflow:
            passing = Texts(by_words=False)
            passing.add(text for _, text in overflow)
            yield passing
            overflow = next(pages, None)


def _pages(session: Session, locale: str, after: int) -> Iterator[list[tuple[int, str]]]:
    while rows := session.bulk(
        "position, text",
        f"FROM sources WHERE locale = %s AND position > %s ORDER BY position LIMIT {_PAGE}",
        [locale, after],
    ):
        yield rows
        if len(rows) < _PAGE:
            return
        after = rows[-1][0]
