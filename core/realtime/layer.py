"""The Channels layer of the embedded runner.

Channels' own InMemoryChannelLayer walks every channel on each message, and is not safe across
threads. This one hands each message straight to the event loop that listens for it.
"""

import asyncio
import contextlib
import uuid
from typing import Any

from channels.layers import BaseChannelLayer

Message = dict[str, Any]


class LocalLayer(BaseChannelLayer):
    extensions = ["groups"]

    def __init__(self) -> None:
        super().__init__()
        self._inboxes: dict[str, tuple[asyncio.AbstractEventLoop, asyncio.Queue[Message]]] = {}
        self._groups: dict[str, frozenset[str]] = {}

    async def new_channel(self, prefix: str = "local") -> str:
        name = f"{prefix}.{uuid.uuid4().hex}"
        self._inboxes[name] = (asyncio.get_running_loop(), asyncio.Queue())
        return name

    async def receive(self, channel: str) -> Message:
        try:
            return await self._inboxes[channel][1].get()
        except asyncio.CancelledError:
            del self._inboxes[channel]
            raise

    async def send(self, channel: str, message: Message) -> None:
        if inbox := self._inboxes.get(channel):
            loop, queue = inbox
            with contextlib.suppress(RuntimeError):  # The listener's loop has closed.
                loop.call_soon_threadsafe(queue.put_nowait, message)

    async def group_add(self, group: str, channel: str) -> None:
        self._groups[group] = self._groups.get(group, frozenset()) | {channel}

    async def group_discard(self, group: str, channel: str) -> None:
        if members := self._groups.get(group, frozenset()) - {channel}:
            self._groups[group] = members
        else:
            self._groups.pop(group, None)

    async def group_send(self, group: str, message: Message) -> None:
        for channel in self._groups.get(group, ()):
            await self.send(channel, message)
