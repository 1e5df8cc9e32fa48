"""Uvicorn's WebSocket protocol, with a limit on raw input and a short way out.

The site also runs on a plain ASGI server, only more slowly (core.realtime.sockets).
"""

import asyncio
import struct
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from core.throttle import Bucket

# An ASGI extension of our own, which sends without a task for each message.
SEND_NOW = "cutcard.send_now"
TOO_MUCH = 4429
MAX_FRAME_BYTES = 16 * 1024
BURST_BYTES = 48 * 1024
BYTES_PER_SECOND = 16 * 1024
_FINAL_TEXT = 0x81
_LONG_HEAD = struct.Struct("!BBH").pack
_LONGEST_TEXT = (2**16 - 1) // 4  # characters that surely fit that head


class SocketProtocol(WebSocketsSansIOProtocol):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._allowance = Bucket(BURST_BYTES, BYTES_PER_SECOND)
        self._cut_off = False

    def data_received(self, data: bytes) -> None:
        """Counts bytes before they are parsed, since pings and fragments never reach the site."""
        if not self._cut_off and self._allowance.take(len(data)) >= 0:
            super().data_received(data)
            return
        self.transport.pause_reading()
        if not self._cut_off:
            self._cut_off = True
            if self.handshake_complete and not self.close_sent:
                self.conn.fail(TOO_MUCH, f"Send at most {BYTES_PER_SECOND} bytes a second.")
                self.transport.write(b"".join(self.conn.data_to_send()))
            self.close_sent = True
            # Closing with input unread resets the connection, so let the reason arrive first.
            self.loop.call_later(1, self.transport.abort)

    async def run_asgi(self) -> None:
        self.scope["extensions"][SEND_NOW] = {"send": self._send_now}
        await super().run_asgi()

    def _send_now(self, text: str) -> bool:
        """False if the message has to take the ordinary way, which waits for a slow client."""
        if self.close_sent or len(text) > _LONGEST_TEXT or not self.writable.is_set():
            return False
        # Writes that follow each other closely are much cheaper than writes between other work.
        outbox = _outboxes.get(self.loop)
        if outbox is None:
            outbox = _outboxes[self.loop] = []
            self.loop.call_soon(_write_all, self.loop)
        payload = text.encode()
        size = len(payload)
        head = bytes((_FINAL_TEXT, size)) if size < 126 else _LONG_HEAD(_FINAL_TEXT, 126, size)
        outbox.append((self, head + payload))
        return True


_outboxes: dict[asyncio.AbstractEventLoop, list[tuple[SocketProtocol, bytes]]] = {}


def _write_all(loop: asyncio.AbstractEventLoop) -> None:
    for protocol, frame in _outboxes.pop(loop):
        if not (protocol.close_sent or protocol.transport.is_closing()):
            protocol.transport.write(frame)
