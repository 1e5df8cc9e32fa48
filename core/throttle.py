import logging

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
