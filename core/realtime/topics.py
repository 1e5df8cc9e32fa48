"""Telling every web process that something changed.

A message is only a prompt: it may be lost, and listeners also check the database now and then.
All topics travel through one group, so sockets come and go without a word to Redis, even while
it is away.
"""

import asyncio
import logging
import os
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import cache
from typing import Any

from channels.layers import BaseChannelLayer, get_channel_layer
from django.db import transaction

from core import vital
from core.realtime.loops import one_per_loop

logger = logging.getLogger(__name__)

Listener = Callable[[dict[str, Any]], None]

GROUP = "cutcard"
PATIENCE_SECONDS = 1


def _layer() -> BaseChannelLayer:
    layer = get_channel_layer()
    assert layer is not None
    return layer


async def publish(topic: str, **body: Any) -> None:
    try:
        async with asyncio.timeout(5 * PATIENCE_SECONDS):
            await _layer().group_send(GROUP, {"type": "topic", "topic": topic, **body})
    except Exception as error:
        logger.warning("Could not tell the other processes of a change: %r", error)


@cache
def _courier(process_id: int) -> asyncio.AbstractEventLoop:
    """One loop, and so one connection to Redis, for all of a process's threads."""
    loop = asyncio.new_event_loop()
    vital.start_thread("courier", loop.run_forever)
    return loop


def send_on_commit(publishing: Callable[[], Coroutine[Any, Any, None]]) -> None:
    def send() -> None:
        with suppress(TimeoutError):
            sent = asyncio.run_coroutine_threadsafe(publishing(), _courier(os.getpid()))
            sent.result(PATIENCE_SECONDS)

    transaction.on_commit(send)


def publish_on_commit(topic: str, **body: Any) -> None:
    send_on_commit(lambda: publish(topic, **body))


class Hub:
    """One subscription for a whole process, however many sockets listen."""

    def __init__(self) -> None:
        self._listeners: dict[str, set[Listener]] = {}
        self._pump = asyncio.create_task(self._deliver())

    def listen(self, topic: str, listener: Listener) -> None:
        self._listeners.setdefault(topic, set()).add(listener)

    def ignore(self, topic: str, listener: Listener) -> None:
        listeners = self._listeners.get(topic, set())
        listeners.discard(listener)
        if not listeners:
            self._listeners.pop(topic, None)

    async def _subscribe(self) -> str:
        while True:
            try:
                channel: str = await _layer().new_channel()
                await _layer().group_add(GROUP, channel)
            except Exception as error:
                logger.warning("Could not listen to the other processes: %r", error)
                await asyncio.sleep(PATIENCE_SECONDS)
            else:
                return channel  # From here on, the layer reconnects by itself.

    @vital.lasting("message pump")
    async def _deliver(self) -> None:
        channel = await self._subscribe()
        while True:
            message = await _layer().receive(channel)
            for listener in list(self._listeners.get(message["topic"], ())):
                try:
                    listener(message)
                except Exception:
                    logger.exception("A listener to %s failed", message["topic"])


hub = one_per_loop(Hub)
