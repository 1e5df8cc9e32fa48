"""Uvicorn's WebSocket protocol, with a limit on raw input and short ways in and out.

It leans on uvicorn's internals, hence the pinned version. The `protocol` scene of
`benchmarks.tables` shows what that buys. The site also runs on a plain ASGI server, only more
slowly (core.realtime.sockets).
"""

import asyncio
import struct
from functools import lru_cache
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.utils import apply_mask

from core.throttle import Bucket

# An ASGI extension of our own, which sends without a task for each message.
SEND_NOW = "cutcard.send_now"
TOO_MUCH = 4429
MAX_FRAME_BYTES = 16 * 1024
BURST_BYTES = 48 * 1024
BYTES_PER_SECOND = 16 * 1024
# Once one turn of the loop has this much for a socket, the rest waits to see whether it is read.
TURN_CHARACTERS = 64 * 1024
# A shorter text is framed again in less time than it takes to look it up.
SHARED_FROM_CHARACTERS = 4 * 1024
# A page holds no seat, and is written to every ten seconds, so it is seldom worth a ping.
PAGE_PING_SECONDS = 300

_FINAL_TEXT = 0x81
_LONG_HEAD = struct.Struct("!BBH").pack
_LONGEST_HEAD = struct.Struct("!BBQ").pack


class SocketProtocol(WebSocketsSansIOProtocol):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._allowance = Bucket(BURST_BYTES, BYTES_PER_SECOND)
        self._cut_off = self._between_frames = False
        self._in_outbox = 0  # characters
        self._abort_timer: asyncio.TimerHandle | None = None

    def data_received(self, data: bytes) -> None:
        """Counts bytes before they are parsed, since pings and fragments never reach the site."""
        if not self._cut_off and self._allowance.take(len(data)) >= 0:
            self._read(data)
            return
        self.transport.pause_reading()
        if not self._cut_off:
            self._cut_off = True
            if self.handshake_complete and not self.close_sent:
                self.conn.fail(TOO_MUCH, f"Send at most {BYTES_PER_SECOND} bytes a second.")
                self.transport.write(b"".join(self.conn.data_to_send()))
            self.close_sent = True
            # Closing with input unread resets the connection, so let the reason arrive first.
            self._abort_in(1)

    def _read(self, data: bytes) -> None:
        """A move or a ping skips the parser, and the pause in reading that follows each message.

        That is safe only between frames. After any but a whole short one, the parser gets it all.
        """
        while self._between_frames and (size := _short_frame_size(data)) and self._is_open():
            frame, data = data[:size], data[size:]
            text = apply_mask(frame[6:], frame[2:6])
            if frame[0] == _FINAL_TEXT and text.isascii() and self.queue.empty():
                self.queue.put_nowait({"type": "websocket.receive", "text": text.decode()})
            else:
                super().data_received(frame)
        if data:
            self._between_frames = not self.handshake_initiated  # Uvicorn hands it over whole.
            super().data_received(data)

    async def run_asgi(self) -> None:
        if self.scope["path"].startswith("/ws/pages/"):
            self.ping_interval = PAGE_PING_SECONDS
        extensions = self.scope["extensions"]
        extensions[SEND_NOW] = {"send": self._send_now}
        try:
            await super().run_asgi()
        finally:
            del extensions[SEND_NOW]
            self._abort_in(self.close_timeout)

    async def send(self, message: Any) -> None:
        """A text that had to wait shares its frame too."""
        await self.writable.wait()
        text = message.get("text")
        if text and self.handshake_complete and self._is_open():
            self.transport.write(_frame(text))
            return
        await super().send(message)
        if message["type"] == "websocket.accept":  # They would be kept as long as the socket.
            self.request.headers.clear()
            self.response.headers.clear()

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        self._abort_in(self.close_timeout)

    def _abort_in(self, seconds: float) -> None:
        """Closing waits for all output to leave: for ever, if the client has stopped reading."""
        if self._abort_timer is None and not self.disconnected:
            self._abort_timer = self.loop.call_later(seconds, self.transport.abort)

    def connection_lost(self, exc: Exception | None) -> None:
        """Breaks every cycle, since the full collections that would find them are rare."""
        super().connection_lost(exc)
        if self._abort_timer:
            self._abort_timer.cancel()
        self.conn.parser.close()
        self.conn.parser_exc = self.conn.handshake_exc = None

    def _is_open(self) -> bool:
        return not (self.close_sent or self.transport.is_closing())

    def _send_now(self, text: str) -> bool:
        """False if the message has to take the ordinary way, which waits for a slow client."""
        if self.close_sent or self._in_outbox > TURN_CHARACTERS or not self.writable.is_set():
            return False
        # Writes that follow each other closely are much cheaper than writes between other work.
        outbox = _outboxes.get(self.loop)
        if outbox is None:
            outbox = _outboxes[self.loop] = []
            self.loop.call_soon(_write_all, self.loop)
        outbox.append((self, text))
        self._in_outbox += len(text)
        return True


def _short_frame_size(data: bytes) -> int:
    """Of the final, masked frame of under 126 bytes that `data` starts with. 0 for all else."""
    if len(data) < 6 or data[0] < 0x80 or not 0x80 <= data[1] < 0x80 + 126:
        return 0
    size = 6 + data[1] - 0x80
    return size if size <= len(data) else 0


_outboxes: dict[asyncio.AbstractEventLoop, list[tuple[SocketProtocol, str]]] = {}


def _write_all(loop: asyncio.AbstractEventLoop) -> None:
    for protocol, text in _outboxes.pop(loop):
        protocol._in_outbox = 0
        if protocol._is_open():
            protocol.transport.write(_frame(text))


def _frame(text: str) -> bytes:
    return _new_frame(text) if len(text) < SHARED_FROM_CHARACTERS else _shared_frame(text)


def _new_frame(text: str) -> bytes:
    payload = text.encode()
    size = len(payload)
    if size < 126:
        return bytes((_FINAL_TEXT, size)) + payload
    if size < 2**16:
        return _LONG_HEAD(_FINAL_TEXT, 126, size) + payload
    return _LONGEST_HEAD(_FINAL_TEXT, 127, size) + payload


# However many sockets are sent a page, and however slowly they read, they hold one copy of it.
_shared_frame = lru_cache(maxsize=32)(_new_frame)
