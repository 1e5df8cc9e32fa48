"""Limits on what one connection may make the server hold, and for how long (docs/limits.md).

Time is counted in turns of a timer, not read from a clock. A stall of the server's own loop is
then one turn however long it lasts, and is never held against a client.
"""

import asyncio
from http import HTTPStatus
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 32 * 1024
MAX_UNANSWERED = 32
HEAD_SECONDS = 20
BODY_PAUSE_SECONDS = 60
BODY_BYTES_PER_SECOND = 500
UNREAD_SECONDS = 60


class LimitedHttp(HttpToolsProtocol):
    """Only `on_response_complete` is uvicorn's own. The other hooks are asyncio's or httptools'."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._wire: asyncio.Transport = transport
        self._later = asyncio.get_running_loop().call_later
        self._room = MAX_HEAD_BYTES  # until the next end of a head, or byte of a body
        self._patience: float = HEAD_SECONDS
        self._unanswered = self._unsent = self._unread_seconds = 0
        self._in_head = self._in_body = self._refused = False
        self._timer = self._later(1, self._count_a_second)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """The parser is given no more than a head may have, so a longer one costs nothing."""
        while data and not self._refused:
            piece, data = data[: self._room], data[self._room :]
            self._room -= len(piece)
            super().data_received(piece)
            if not self._room:
                limit = f"{MAX_HEAD_BYTES // 1024} KB"
                self._refuse(431, f"A request's address and headers may have {limit} at most.")
            elif self._unanswered > MAX_UNANSWERED:
                self._refused = True
                self._wire.abort()
            elif data and not self._is_open():
                return

    def on_message_begin(self) -> None:
        self._in_head, self._patience = True, HEAD_SECONDS
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._in_head, self._in_body = False, True
        self._room, self._patience = MAX_HEAD_BYTES, BODY_PAUSE_SECONDS
        self._unanswered += 1
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._room = MAX_HEAD_BYTES
        self._patience = min(self._patience + len(body) / BODY_BYTES_PER_SECOND, BODY_PAUSE_SECONDS)
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._in_body = False
        self._room, self._patience = MAX_HEAD_BYTES, HEAD_SECONDS
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._unanswered -= 1
        super().on_response_complete()

    def _is_open(self) -> bool:
        """And not handed over to a WebSocket."""
        return not self._wire.is_closing() and self._wire.get_protocol() is self

    def _count_a_second(self) -> None:
        if self._wire.get_protocol() is not self:  # A WebSocket has limits of its own.
            return
        self._timer = self._later(1, self._count_a_second)
        before, self._unsent = self._unsent, self._wire.get_write_buffer_size()
        self._unread_seconds = self._unread_seconds + 1 if 0 < before == self._unsent else 0
        if self._unread_seconds >= UNREAD_SECONDS:
            self._wire.abort()  # Closing would wait for the client to read.
        elif self._unsent or self._unanswered > self._in_body or not self._wire.is_reading():
            return  # The next step is the server's.
        elif self._patience > 0:
            self._patience -= 1
        elif self._in_head or self._in_body:
            self._refuse(408, "The request took too long to arrive.")
        else:
            self._wire.close()

    def _refuse(self, status: int, reason: str) -> None:
        self._refused = True
        if not self._is_open():
            return
        self._timer.cancel()
        if self._unanswered == self._in_body:  # Else it would pass for another request's answer.
            self._wire.write(
                f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\ncontent-type: text/plain\r\n"
                f"content-length: {len(reason)}\r\nconnection: close\r\n\r\n{reason}".encode()
            )
        # Closing with input unread resets the connection, so let the reason arrive first.
        self._wire.pause_reading()
        self._later(1, self._wire.abort)
