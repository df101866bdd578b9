"""Keeps tenants whose requests wait, as behind their own import, from taking every connection and every thread."""

import time
from collections import Counter
from threading import Condition

from psycopg_pool import PoolTimeout

_STALLED_SECONDS = 1.0
_MAX_STALLED_WAITERS = 12


class FairShare:
    """A tenant gets three quarters of the connections that the other tenants leave."""

    def __init__(self, connections: int) -> None:
        self._free = connections
        self._held: Counter[str] = Counter()
        self._moved_at: dict[str, float] = {}
        self._waiters = self._stalled_waiters = 0
        self._changed = Condition()

    def take(self, tenant_id: str, seconds: float) -> None:
        with self._changed:
            if not self._has_room(tenant_id):
                self._wait(tenant_id, time.monotonic() + seconds)
            self._free -= 1
            self._held[tenant_id] += 1
            self._moved_at[tenant_id] = time.monotonic()

    def give_back(self, tenant_id: str) -> None:
        with self._changed:
            self._free += 1
            self._held[tenant_id] -= 1
            if not self._held[tenant_id]:
                del self._held[tenant_id], self._moved_at[tenant_id]
            if self._waiters:
                self._changed.notify_all()

    def _has_room(self, tenant_id: str) -> bool:
        return self._held[tenant_id] < 3 * self._free

    def _wait(self, tenant_id: str, give_up_at: float) -> None:
        """A busy tenant's queue moves, so it may be long. One that has stalled is cut short, to free the threads."""
        is_stalled = False
        self._waiters += 1
        try:
            while not self._has_room(tenant_id):
                now = time.monotonic()
                if not is_stalled and now - self._moved_at.get(tenant_id, now) > _STALLED_SECONDS:
                    if self._stalled_waiters >= _MAX_STALLED_WAITERS:
                        raise PoolTimeout("Too many requests wait for a tenant's share of the connections")
                    is_stalled = True
                    self._stalled_waiters += 1
                if now > give_up_at:
                    raise PoolTimeout("The tenant is using its whole share of the connections")
                self._changed.wait(_STALLED_SECONDS / 4)
        finally:
            self._waiters -= 1
            self._stalled_waiters -= is_stalled
