"""Telling every web process that something changed.

A message is only a prompt: it may be lost, and listeners also check the database now and then.
"""

import asyncio
import logging
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from asgiref.sync import async_to_sync
from channels.layers import BaseChannelLayer, get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

Listener = Callable[[dict[str, Any]], None]


def _layer() -> BaseChannelLayer:
    layer = get_channel_layer()
    assert layer is not None
    return layer


async def publish(topic: str, **body: Any) -> None:
    try:
        await _layer().group_send(topic, {"type": "topic", "topic": topic, **body})
    except Exception as error:
        logger.warning("Could not publish to %s: %s", topic, error)


def publish_on_commit(topic: str, **body: Any) -> None:
    transaction.on_commit(lambda: async_to_sync(publish)(topic, **body))


class Hub:
    """One subscription per topic for a whole process, however many sockets listen."""

    def __init__(self) -> None:
        self._listeners: dict[str, set[Listener]] = {}
        self._channel = asyncio.ensure_future(_layer().new_channel())
        self._pump = asyncio.create_task(self._deliver())

    async def listen(self, topic: str, listener: Listener) -> None:
        listeners = self._listeners.setdefault(topic, set())
        listeners.add(listener)
        if len(listeners) == 1:
            await _layer().group_add(topic, await self._channel)

    async def ignore(self, topic: str, listener: Listener) -> None:
        listeners = self._listeners.get(topic, set())
        listeners.discard(listener)
        if not listeners and self._listeners.pop(topic, None) is not None:
            await _layer().group_discard(topic, await self._channel)

    async def _deliver(self) -> None:
        channel = await self._channel
        while True:
            message = await _layer().receive(channel)
            for listener in list(self._listeners.get(message["topic"], ())):
                try:
                    listener(message)
                except Exception:
                    logger.exception("A listener to %s failed", message["topic"])


_hubs: WeakKeyDictionary[asyncio.AbstractEventLoop, Hub] = WeakKeyDictionary()


def hub() -> Hub:
    loop = asyncio.get_running_loop()
    if loop not in _hubs:
        _hubs[loop] = Hub()
    return _hubs[loop]
