"""Bounds the engine calls that one process has open, so that a slow engine cannot take the service down with it."""

from threading import Lock


class Bulkhead:
    def __init__(self, size: int) -> None:
        self.size = size
        self._open, self._lock = 0, Lock()

    def try_enter(self, *, background: bool) -> bool:
        """Jobs leave a quarter free for requests that someone is waiting for."""
        with self._lock:
            if self._open >= self.size - (self.size // 4 if background else 0):
                return False
            self._open += 1
            return True

    def leave(self) -> None:
        with self._lock:
            self._open -= 1
