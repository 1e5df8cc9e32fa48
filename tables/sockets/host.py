"""This process's rooms: opening and closing them, and keeping them up with the database."""

import asyncio
import logging
import time
from collections import Counter
from contextlib import suppress
from typing import Any

from core import rows, vital
from core.database import AWAY
from core.realtime import credentials, topics
from core.realtime.loops import one_per_loop
from core.realtime.sockets import NOT_FOUND, Socket
from tables import presence
from tables.journal import STEPS_TOPIC, table_topic
from tables.loading import Logged
from tables.opening import RELOAD_TOPIC
from tables.sockets.node import LocalNode
from tables.sockets.room import Room

logger = logging.getLogger(__name__)

BEAT_SECONDS = 1
# A player who arrives is reported this soon, since another process may be waiting to deal.
ARRIVAL_SECONDS = 0.25
# In case word of a new name or notice was lost, each beat refreshes one roster at least this old.
STALE_ROSTER_SECONDS = 30
# In busy play, word of many a stored step is not lost but still on its way.
ON_ITS_WAY_SECONDS = 0.2


def _stored_seqs(table_ids: list[int]) -> dict[int, int]:
    source = f"tables_table WHERE id IN ({rows.marks(table_ids)})"
    return {row[0]: row[1] for row in rows.select(["id", "seq"], source, *table_ids)}


class Host:
    def __init__(self) -> None:
        self.node = LocalNode()
        self.rooms: dict[int, Room] = {}
        self._guests: Counter[int] = Counter()  # sockets in each room, or on their way in
        self.node.spawn(self._keep_beating())

    async def enter(self, table_id: int, socket: Socket, user_id: int | None) -> Room:
        """Pair each call with `leave`, even if it fails."""
        self._guests[table_id] += 1
        room = self.rooms.get(table_id)
        if room is None:
            room = self.rooms[table_id] = Room(self.node, table_id)
            topics.hub().listen(table_topic(table_id), room.hear)
        await room.join(socket, user_id)
        if place := room.place_of(user_id):
            self.node.hold(place.seat_id)
        return room

    async def leave(self, table_id: int, socket: Socket) -> None:
        room = self.rooms[table_id]
        if place := room.place_of(room.audience.users.get(socket)):
            self.node.release_soon(place.seat_id)
        room.leave(socket)
        self._guests[table_id] -= 1
        if not self._guests[table_id]:
            del self._guests[table_id], self.rooms[table_id]
            topics.hub().ignore(table_topic(table_id), room.hear)

    def _hear_steps(self, message: dict[str, Any]) -> None:
        for table_id, log in message["logs"]:
            room = self.rooms.get(table_id)
            if room and log[-1][0] > room.seq:
                room.follow([Logged(*line) for line in log])

    def _hear_of_reload(self, message: dict[str, Any]) -> None:
        for table_id in message["tables"]:
            if room := self.rooms.get(table_id):
                room.refresh_soon()

    def _hear_of_account(self, message: dict[str, Any]) -> None:
        """Somebody's name or standing may have changed."""
        for room in self.rooms.values():
            if room.place_of(message["user"]):
                room.refresh_soon()

    @vital.lasting("heartbeat")
    async def _keep_beating(self) -> None:
        topics.hub().listen(STEPS_TOPIC, self._hear_steps)
        topics.hub().listen(credentials.CHANGED_TOPIC, self._hear_of_account)
        topics.hub().listen(RELOAD_TOPIC, self._hear_of_reload)
        next_check = 0.0
        while True:
            self.node.arrival.clear()
            self.node.writer.expect(len(self.rooms))
            try:
                if await self.node.beat():
                    for room in self.rooms.values():
                        room.set_timer()
                if time.monotonic() >= next_check:
                    next_check = time.monotonic() + BEAT_SECONDS
                    await self._make_up_for_lost_messages()
            except Exception as error:
                cause = str(error).partition("\n")[0] if isinstance(error, AWAY) else type(error)
                logger.warning("The database did not take a heartbeat: %s", cause)
                self.node.hiccup = True
            await asyncio.sleep(ARRIVAL_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT_SECONDS - ARRIVAL_SECONDS):
                    await self.node.arrival.wait()

    async def _make_up_for_lost_messages(self) -> None:
        self.node.seats_elsewhere = await self.node.readers.run(
            presence.seats_elsewhere, self.node.id
        )
        rooms = dict(self.rooms)
        stored = await self.node.readers.run(_stored_seqs, list(rooms))
        for table_id, room in rooms.items():
            if table_id not in stored:
                for socket in room.audience.users:
                    socket.hang_up(NOT_FOUND)
        behind = {room: stored[pk] for pk, room in rooms.items() if stored.get(pk, 0) > room.seq}
        self.node.spawn(self._catch_up_if_still(behind))
        stalest = min(rooms.values(), key=lambda room: room.refreshed_at, default=None)
        if stalest and time.monotonic() - stalest.refreshed_at > STALE_ROSTER_SECONDS:
            stalest.refresh_soon()

    async def _catch_up_if_still(self, behind: dict[Room, int]) -> None:
        await asyncio.sleep(ON_ITS_WAY_SECONDS)
        for room, seq in behind.items():
            if seq > room.seq:
                self.node.spawn(room.catch_up())

    async def stop(self) -> None:
        await self.node.stop()


host = one_per_loop(Host)
