import logging
import time

from django.core.cache import cache
from redis import RedisError

from core import clock

logger = logging.getLogger(__name__)


def allow(key: str, *, times: int, seconds: int) -> bool:
    """Count one use of `key`; false once there have been more than `times` in this window."""
    window = f"throttle:{key}:{int(clock.now().timestamp()) // seconds}"
    try:
        return cache.add(window, 1, seconds + 1) or cache.incr(window) <= times
    except (RedisError, ValueError) as error:
        # A broken counter must not lock everybody out.
        logger.warning("Could not count %s: %s", key, error)
        return True


class Bucket:
    """A rate limit within one process: `burst` at once, refilled by `per_second`."""

    __slots__ = ("_at", "_burst", "_left", "_per_second")

    def __init__(self, burst: int, per_second: int) -> None:
        self._burst, self._per_second = burst, per_second
        self._left: float = burst
        self._at = time.monotonic()

    def take(self, amount: int = 1) -> float:
        """What is left afterwards: below zero if this was too much."""
        now = time.monotonic()
        refilled = min(self._burst, self._left + (now - self._at) * self._per_second)
        self._left, self._at = max(-self._burst, refilled - amount), now
        return self._left
