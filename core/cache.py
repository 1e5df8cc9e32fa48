"""The cluster's cache. It holds counters for rate limits, and nothing that cannot be lost."""

import logging
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis import RedisError

logger = logging.getLogger(__name__)

_clients: dict[str, RedisCacheClient] = {}
_stand_in = LocMemCache("while-redis-is-away", {"OPTIONS": {"MAX_ENTRIES": 100_000}})


def _or_locally(name: str) -> Callable[..., Any]:
    def method(self: RedisCache, *args: Any, **kwargs: Any) -> Any:
        try:
            return getattr(RedisCache, name)(self, *args, **kwargs)
        except RedisError as error:
            logger.warning("Redis is away, so this process keeps its own limits: %s", error)
            return getattr(_stand_in, name)(*args, **kwargs)

    return method


class SharedCache(RedisCache):
    """While Redis is away, people can still sign in, and each process counts by itself."""

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params)
        # Under ASGI, Django makes a cache object for each request. They share their connections.
        self._cache = _clients.setdefault(server, RedisCacheClient([server], **params["OPTIONS"]))

    add = _or_locally("add")
    get = _or_locally("get")
    set = _or_locally("set")
    touch = _or_locally("touch")
    delete = _or_locally("delete")
    has_key = _or_locally("has_key")
    incr = _or_locally("incr")
    get_many = _or_locally("get_many")
    set_many = _or_locally("set_many")
    delete_many = _or_locally("delete_many")
