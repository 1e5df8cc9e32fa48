"""Uvicorn's WebSocket protocol, with a limit on raw input and a short way out.

The site also runs on a plain ASGI server, only more slowly (core.sockets).
"""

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


class Wire(WebSocketsSansIOProtocol):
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
        payload = text.encode()
        size = len(payload)
        if self.close_sent or self.transport.is_closing() or not self.writable.is_set():
            return False
        if size < 126:
            self.transport.write(bytes((_FINAL_TEXT, size)) + payload)
        elif size < 2**16:
            self.transport.write(struct.pack("!BBH", _FINAL_TEXT, 126, size) + payload)
        return size < 2**16
