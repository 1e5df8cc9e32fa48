"""What every WebSocket of the site has in common: who it is, its limits, and its way out."""

import asyncio
import json
import logging
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from urllib.parse import urlsplit

from channels.generic.websocket import AsyncWebsocketConsumer

from core.database import AWAY
from core.errors import NotAllowedError
from core.realtime import metrics
from core.realtime.admission import TooManyError, admission
from core.realtime.protocol import SEND_NOW, TOO_MUCH
from core.throttle import Bucket

logger = logging.getLogger(__name__)

MAX_UNSENT_MESSAGES = 200
MAX_UNSENT_CHARACTERS = 2**20
MESSAGE_BURST = 40
MESSAGES_PER_SECOND = 10

# Close codes. A client reconnects after any but FORBIDDEN and NOT_FOUND.
TRY_LATER = 1013
SIGNED_OUT = 4401
FORBIDDEN = 4403
NOT_FOUND = 4404
TOO_SLOW = 4408


def _never(text: str) -> bool:
    return False


class Socket(AsyncWebsocketConsumer):
    """It is already accepted when `connect` runs, and never makes a sender wait for its client."""

    kind = ""
    user_id: int | None = None

    def __init__(self) -> None:
        super().__init__()
        self.allowance = Bucket(MESSAGE_BURST, MESSAGES_PER_SECOND)
        self._unsent: list[dict[str, Any]] = []
        self._sender: asyncio.Task[None] | None = None
        self._send_now: Callable[[str], bool] = _never
        self._closing = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Channels' own loop makes a task, and hops to a thread, for each message. Ours needs no
        # channel either, since the process shares one subscription (core.realtime.topics).
        self.scope, self.base_send = scope, send
        await receive()
        if self._from_another_site():
            await self.close(FORBIDDEN)
            return
        await self.accept()
        self._send_now = scope.get("extensions", {}).get(SEND_NOW, {}).get("send", _never)
        with ExitStack() as stay:
            stay.enter_context(metrics.open_sockets.labels(self.kind).track_inprogress())
            try:
                await self._come_in(stay)
                while (message := await receive())["type"] == "websocket.receive":
                    if self._may_speak():
                        await self.receive(message.get("text"), message.get("bytes"))
            finally:
                self._closing = True
                await self.disconnect(0)

    async def _come_in(self, stay: ExitStack) -> None:
        try:
            self.user_id = await admission().admit(self.scope, self._sign_out, stay)
            await self.connect()
        except TooManyError as error:
            self._turn_away(TOO_MUCH, "too_many", str(error))
        except NotAllowedError as error:
            self._turn_away(FORBIDDEN, "bad_token", str(error))
        except AWAY:
            self._turn_away(TRY_LATER, "unavailable", "The server cannot reach its database.")

    def _from_another_site(self) -> bool:
        """Browsers always name their origin. Other clients hold no visitor's cookies."""
        headers = dict(self.scope["headers"])
        origin = headers.get(b"origin")
        try:
            return origin is not None and urlsplit(origin).netloc != headers.get(b"host")
        except ValueError:
            return True

    def _may_speak(self) -> bool:
        left = self.allowance.take()
        if left < 0:
            reason = f"Send at most {MESSAGES_PER_SECOND} messages a second."
            if left > -MESSAGE_BURST:
                self.refuse("too_fast", reason)
            else:
                self._turn_away(TOO_MUCH, "too_fast", reason)
        return left >= 0 and not self._closing

    def _sign_out(self) -> None:
        self._turn_away(SIGNED_OUT, "signed_out", "You are no longer signed in here.")

    def _turn_away(self, close_code: int, code: str, reason: str) -> None:
        if not self._closing:
            address = (self.scope.get("client") or ["an unknown address"])[0]
            logger.info("Closed a %s socket from %s: %s", self.kind, address, code)
            self.refuse(code, reason)
            self.hang_up(close_code)

    def refuse(self, code: str, reason: str) -> None:
        self.push(json.dumps({"type": "refused", "code": code, "reason": reason}))

    def push(self, text: str) -> None:
        """Give every socket the same `str`, and they share one encoding of it."""
        if self._closing or (self._sender is None and self._send_now(text)):
            return
        behind = sum(len(message["text"]) for message in self._unsent)
        if len(self._unsent) >= MAX_UNSENT_MESSAGES or behind >= MAX_UNSENT_CHARACTERS:
            self._unsent.clear()
            self.hang_up(TOO_SLOW)
        else:
            self._queue({"type": "websocket.send", "text": text})

    def hang_up(self, code: int) -> None:
        if not self._closing:
            metrics.dropped_sockets.labels(code).inc()
            self._queue({"type": "websocket.close", "code": code})
            self._closing = True

    def _queue(self, message: dict[str, Any]) -> None:
        self._unsent.append(message)
        if self._sender is None:
            self._sender = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        try:
            while self._unsent:
                await self.base_send(self._unsent.pop(0))  # type: ignore[arg-type]
        except (OSError, RuntimeError):  # The client has gone.
            self._closing = True
        finally:
            self._sender = None
