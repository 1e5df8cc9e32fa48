"""A WebSocket client that does as little as it can, since it shares the cores with the server."""

import asyncio
import struct
from collections.abc import Callable

_TEXT, _CLOSE, _PING, _PONG = 0x1, 0x8, 0x9, 0xA


class Client(asyncio.Protocol):
    def __init__(
        self,
        path: str,
        session: str,
        hear: Callable[["Client", bytes], None],
        host: str = "127.0.0.1",
    ) -> None:
        self.path, self.session, self.hear, self.host = path, session, hear, host
        self.when_lost: Callable[[], None] | None = None
        self.greeted = asyncio.get_running_loop().create_future()  # by a first message
        self.lost = False
        self._unread = b""
        self._upgraded = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport: asyncio.Transport = transport  # type: ignore[assignment]
        self.transport.write(
            f"GET {self.path} HTTP/1.1\r\nHost: {self.host}\r\nCookie: sessionid={self.session}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )

    def connection_lost(self, error: Exception | None) -> None:
        self.lost = True
        if not self.greeted.done():
            self.greeted.set_exception(ConnectionError(f"{self.path} was refused"))
        elif self.when_lost:
            self.when_lost()

    def close(self) -> None:
        """As a page does that is left."""
        self.when_lost, self.hear = None, lambda *_: None
        self.greeted.cancel()
        if hasattr(self, "transport"):
            self.send((1001).to_bytes(2), _CLOSE)
            self.transport.close()

    def data_received(self, data: bytes) -> None:
        data = self._unread + data
        if not self._upgraded:
            _, end, rest = data.partition(b"\r\n\r\n")
            self._upgraded, data = bool(end), rest if end else data
        while self._upgraded and len(data) >= 2:
            start, size = 2, data[1]
            if size >= 126:
                start = 4 if size == 126 else 10
                size = int.from_bytes(data[2:start])
            if len(data) < start + size:
                break
            kind, payload, data = data[0] & 0xF, data[start : start + size], data[start + size :]
            if kind == _TEXT:
                if not self.greeted.done():
                    self.greeted.set_result(None)
                self.hear(self, payload)
            elif kind == _PING:
                self.send(payload, _PONG)
            elif kind == _CLOSE:
                self.transport.close()
        self._unread = data

    def send(self, payload: bytes, kind: int = _TEXT) -> None:
        """Up to 125 bytes. A mask of zeros leaves them as they are."""
        if not self.transport.is_closing():
            self.transport.write(struct.pack("!BBI", 0x80 | kind, 0x80 | len(payload), 0) + payload)
