from collections.abc import Hashable
from operator import itemgetter
from threading import Lock
from typing import Generic, TypeVar

from cachetools import LRUCache

Item = TypeVar("Item")


class MemoryCache(Generic[Item]):
    """Keeps the most recently used items within a budget of bytes. Safe between threads."""

    def __init__(self, budget: int) -> None:
        self._items: LRUCache[Hashable, tuple[Item, int]] = LRUCache(budget, getsizeof=itemgetter(1))
        self._lock = Lock()

    def get(self, key: Hashable) -> Item | None:
        with self._lock:
            found = self._items.get(key)
        return found[0] if found else None

    def put(self, key: Hashable, item: Item, size: int) -> None:
        size += 1024  # The entry itself takes room.
        if size <= self._items.maxsize:
            with self._lock:
                self._items[key] = item, size
