import logging
from typing import Any

from django.db import Error

from blackjack.commands import Forfeit, RefusedError
from core import clock
from core.errors import NotAllowedError
from core.sockets import NOT_FOUND, Socket
from tables import opening
from tables.live import messages, steps
from tables.live.orders import Order, SitOut
from tables.live.state import Live
from tables.models import Table
from tables.sockets.host import host
from tables.sockets.requests import read_move, read_request
from tables.sockets.room import Room

logger = logging.getLogger(__name__)


def _find(code: str) -> int | None:
    return Table.objects.filter(code=code).values_list("pk", flat=True).first()


class TableSocket(Socket):
    """A player's or a spectator's connection. The seat comes from the session, never a message."""

    table_id: int | None = None
    room: Room | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            if self.table_id:
                await host().leave(self.table_id, self)

    async def connect(self) -> None:
        user: Any = self.scope["user"]
        self.user_id: int | None = user.pk
        await self.accept()
        self.table_id = await host().readers.run(_find, self.scope["url_route"]["kwargs"]["code"])
        if self.table_id is None:
            self.hang_up(NOT_FOUND)
        else:
            self.room = await host().enter(self.table_id, self, self.user_id)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.room is None:
            return
        try:
            await self._serve(self.room, read_request(text_data))
        except RefusedError as refusal:
            self.push(messages.refused(refusal))
        except NotAllowedError as error:
            self.push(messages.refused(RefusedError("not_allowed", str(error))))
        except Error as error:
            logger.warning("Table %s could not reach the database: %s", self.table_id, error)
            host().hiccup = True
            reason = "The server could not save that. Try again; your clock will start afresh."
            self.push(messages.refused(RefusedError("unavailable", reason)))

    async def _serve(self, room: Room, request: dict[str, Any]) -> None:
        kind = request["type"]
        if kind == "ping":
            self.push(messages.encode({"type": "pong", "now": clock.milliseconds()}))
        elif kind == "sync":
            room.send_snapshot(self)
        elif self.user_id is None or room.place_of(self.user_id) is None:
            raise RefusedError("not_seated", "You have no seat at this table.")
        elif kind == "ready":
            await host().writer.thread.run(
                opening.get_ready, room.table_id, self.user_id, request["value"]
            )
        else:
            if kind == "move" and request["seq"] > room.seq:
                await room.catch_up()  # They saw more on another process before reconnecting.
            await room.submit(lambda live, now: self._order(room, request, live, now))

    def _order(self, room: Room, request: dict[str, Any], live: Live, now: int) -> Order:
        seat = room.seat_of(self.user_id)
        assert seat is not None
        if request["type"] == "give_up":
            return Forfeit(seat)
        if request["type"] != "move":
            return SitOut(seat, out=request["type"] == "sit_out")
        move = read_move(seat, request["move"])
        steps.check_fresh(live, move, request["seq"], now)
        return move
