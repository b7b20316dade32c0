"""Slows down whoever keeps failing to sign in."""

import math
import threading
import time

from starlette.exceptions import HTTPException

from authclust.core.formatting import counted

_LONGEST_WAIT_SECONDS = 60
_FORGOTTEN_SECONDS = 3_600
_MOST_KEYS = 10_000


class Throttle:
    """After a few free failures, each one doubles the wait before the next attempt."""

    def __init__(self, free: int) -> None:
        self._free = free
        self._failures: dict[str, tuple[int, float]] = {}
        """By key, their number and the time of the last. The latest key comes last."""
        self._lock = threading.RLock()

    def check(self, key: str) -> None:
        """Refuse an attempt that comes too soon, whether or not it would be right."""
        count, last = self._recent(key)
        if count < self._free:
            return
        wait = min(2 ** min(count - self._free, 10), _LONGEST_WAIT_SECONDS)
        if (seconds := math.ceil(last + wait - time.monotonic())) > 0:
            raise HTTPException(
                429,
                f"Too many attempts have failed; try again in {counted(seconds, 'second')}.",
                {"Retry-After": str(seconds)},
            )

    def fail(self, key: str) -> None:
        with self._lock:
            count, _ = self._recent(key)
            self.forget(key)
            self._failures[key] = count + 1, time.monotonic()
            if len(self._failures) > _MOST_KEYS:
                self.forget(next(iter(self._failures)))

    def attempt(self, key: str) -> None:
        """Count a slow attempt as failed until `forget`, so that many cannot run side by side."""
        with self._lock:
            self.check(key)
            self.fail(key)

    def forget(self, key: str) -> None:
        with self._lock:
            self._failures.pop(key, None)

    def _recent(self, key: str) -> tuple[int, float]:
        count, last = self._failures.get(key, (0, 0.0))
        return (count, last) if time.monotonic() - last < _FORGOTTEN_SECONDS else (0, 0.0)
