"""What every WebSocket of the site has in common."""

import asyncio
from collections import deque
from typing import Any
from urllib.parse import urlsplit

from channels.generic.websocket import AsyncWebsocketConsumer

MAX_UNSENT_MESSAGES = 200

# Close codes. A client reconnects after any other.
FORBIDDEN = 4403
NOT_FOUND = 4404
TOO_SLOW = 4408


class Socket(AsyncWebsocketConsumer):
    """Checks its origin, and never makes the sender wait for a slow client."""

    # The process shares one subscription per topic (core.topics), so a socket needs no channel.
    channel_layer_alias = "none"

    def __init__(self) -> None:
        super().__init__()
        self._unsent: deque[dict[str, Any]] = deque()
        self._sender: asyncio.Task[None] | None = None
        self._closing = False

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would hop to a thread for each message, to close database connections.
        await getattr(self, message["type"].replace(".", "_"))(message)

    async def websocket_connect(self, message: Any) -> None:
        if self._from_another_site():
            await self.close(FORBIDDEN)
        else:
            await super().websocket_connect(message)

    def _from_another_site(self) -> bool:
        """Browsers always name their origin. Other clients hold no visitor's cookies."""
        headers = dict(self.scope["headers"])
        origin = headers.get(b"origin")
        try:
            return origin is not None and urlsplit(origin).netloc != headers.get(b"host")
        except ValueError:
            return True

    def push(self, text: str) -> None:
        if len(self._unsent) >= MAX_UNSENT_MESSAGES:
            self._unsent.clear()
            self.hang_up(TOO_SLOW)
        self._queue({"type": "websocket.send", "text": text})

    def hang_up(self, code: int) -> None:
        self._queue({"type": "websocket.close", "code": code})
        self._closing = True

    def _queue(self, message: dict[str, Any]) -> None:
        if self._closing:
            return
        self._unsent.append(message)
        if self._sender is None:
            self._sender = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        try:
            while self._unsent:
                await self.base_send(self._unsent.popleft())  # type: ignore[arg-type]
        except (OSError, RuntimeError):  # The client has gone.
            self._closing = True
        finally:
            self._sender = None
