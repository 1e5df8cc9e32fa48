import time
from functools import partial
from typing import Any

from blackjack.commands import Forfeit, RefusedError
from core import clock
from core.database import AWAY
from core.errors import NotAllowedError
from core.realtime import credentials, metrics
from core.realtime.sockets import NOT_FOUND, Socket
from tables import access, opening
from tables.live import messages, steps
from tables.live.orders import SitOut, TableOrder
from tables.live.state import Live
from tables.models import Table
from tables.sockets.host import host
from tables.sockets.requests import read_move, read_request
from tables.sockets.room import Room


class TableSocket(Socket):
    """A player's or a spectator's connection. The seat comes from the session, never a message."""

    kind = "table"
    table_id: int | None = None
    room: Room | None = None

    async def connect(self) -> None:
        code = self.scope["url_route"]["kwargs"]["code"]
        as_request = partial(credentials.as_request, self.scope, self.user_id)
        self.table_id = await host().node.doors.ask(access.Knock(code, self.user_id, as_request))
        if self.table_id is None:
            self.hang_up(NOT_FOUND)
        else:
            self.room = await host().enter(self.table_id, self, self.user_id)

    async def disconnect(self, code: int) -> None:
        if self.table_id:
            await host().leave(self.table_id, self)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.room is None:
            return
        try:
            await self._serve(self.room, read_request(text_data))
        except RefusedError as refusal:
            self.push(messages.refused(refusal))
        except NotAllowedError as error:
            self.refuse("not_allowed", str(error))
        except Table.DoesNotExist:  # A practice table, just cleared away.
            self.hang_up(NOT_FOUND)
        except AWAY:
            host().node.hiccup = True
            reason = "The server could not save that. Try again; your clock will start afresh."
            self.refuse("unavailable", reason)

    async def _serve(self, room: Room, request: dict[str, Any]) -> None:
        kind = request["type"]
        if kind == "ping":
            self.push(messages.encode({"type": "pong", "now": clock.milliseconds()}))
        elif kind == "sync":
            room.send_snapshot(self)
        elif kind == "chat_log":
            log = await host().node.chats.ask(room.table_id)
            self.push(messages.encode({"type": "chat_log", **log}))
        elif self.user_id is None or room.place_of(self.user_id) is None:
            raise RefusedError("not_seated", "You have no seat at this table.")
        elif kind == "ready":
            await host().node.readiness.ask(
                opening.Arrival(room.table_id, self.user_id, request["value"], request["replace"])
            )
        elif kind == "move":
            await self._move(room, request)
        else:
            await room.submit(partial(self._order, room, request))

    async def _move(self, room: Room, request: dict[str, Any]) -> None:
        started = time.monotonic()
        if request["seq"] > room.seq:
            await room.catch_up()  # They saw more on another process before reconnecting.
        if await room.times_out(self.user_id):
            raise RefusedError("too_late", "Your time ran out.")
        await room.submit(partial(self._order, room, request))
        metrics.move_seconds.observe(time.monotonic() - started)
        self.allowance.take(-1)  # The game itself limits the moves that it accepts.

    def _order(self, room: Room, request: dict[str, Any], live: Live, now: int) -> TableOrder:
        seat = room.seat_of(self.user_id)
        assert seat is not None
        if request["type"] == "give_up":
            return Forfeit(seat)
        if request["type"] != "move":
            return SitOut(seat, out=request["type"] == "sit_out")
        move = read_move(seat, request["move"])
        steps.check_fresh(live, move, request["seq"])
        return move
