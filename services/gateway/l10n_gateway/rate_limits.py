"""Token buckets. Each gateway process counts for itself, so a limit costs no call and outlives any outage."""

import math
import time

from cachetools import LRUCache

from l10n_runtime.errors import RateLimitedError


class RateLimit:
    """Allows each key `burst` events at once, and `per_second` of them in the long run."""

    def __init__(self, per_second: float, burst: float, what: str) -> None:
        self._interval = 1 / per_second
        self._credit = (max(burst, 1) - 1) * self._interval
        self._what = what
        # For each key, when its bucket will be full again.
        self._full_at: LRUCache[str, float] = LRUCache(100_000)

    def is_spent(self, key: str) -> bool:
        return self._full_at.get(key, 0) - time.monotonic() > self._credit

    def count(self, key: str) -> None:
        """Raises RateLimitedError if there is no room. A refused event is not counted."""
        now = time.monotonic()
        full_at = max(self._full_at.get(key, now), now)
        if (wait := full_at - now - self._credit) > 0:
            headers = {"Retry-After": str(math.ceil(wait))}
            raise RateLimitedError("rate_limited", f"Too many {self._what}. Wait, then try again.", headers=headers)
        self._full_at[key] = full_at + self._interval
