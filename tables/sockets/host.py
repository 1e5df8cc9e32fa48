"""This process's rooms, and the heartbeat that tells the others who is connected here."""

import asyncio
import logging
import time
import uuid
from collections import Counter
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from core.database import AWAY, Threads
from core.realtime import topics
from core.realtime.sockets import NOT_FOUND, Socket
from tables import presence
from tables.journal import STEPS_TOPIC, table_topic
from tables.loading import Logged
from tables.models import Table
from tables.sockets.room import Room
from tables.sockets.writer import Writer

logger = logging.getLogger(__name__)

BEAT_SECONDS = 1
# A player who arrives is reported this soon, so that no other process deals without them.
ARRIVAL_SECONDS = 0.1
# A player who reloads the page just as a hand starts is not absent.
LINGER_SECONDS = 5


def _stored_seqs(table_ids: list[int]) -> dict[int, int]:
    return dict(Table.objects.filter(pk__in=table_ids).values_list("pk", "seq"))


class Host:
    def __init__(self) -> None:
        self.writer = Writer(self.spawn)
        self.readers = Threads(2, "table-reader")
        self.rooms: dict[int, Room] = {}
        self.outage_at = 0
        self.hiccup = False  # the last heartbeat failed, or came too late
        self.node_id = uuid.uuid4()
        self.seats_elsewhere: set[int] = set()  # as of the last heartbeat
        self._beat_at = time.monotonic()
        self._arrival = asyncio.Event()
        self._guests: Counter[int] = Counter()  # sockets in each room, or on their way in
        self._seats: Counter[int] = Counter()
        self._reported: set[int] = set()
        self._tasks: set[asyncio.Task[Any]] = set()
        self.spawn(self._keep_beating())

    def spawn(self, work: Coroutine[Any, Any, Any]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, AWAY):
            self.hiccup = True
        elif error and not isinstance(error, Table.DoesNotExist):
            logger.error("A live table failed", exc_info=error)

    @property
    def in_doubt(self) -> bool:
        """Players may have been cut off, and no heartbeat has yet declared the outage."""
        return self.hiccup or time.monotonic() - self._beat_at > presence.SILENCE_SECONDS

    def holds(self, seat_id: int) -> bool:
        return seat_id in self._seats

    async def enter(self, table_id: int, socket: Socket, user_id: int | None) -> Room:
        """Pair each call with `leave`, even if it fails."""
        self._guests[table_id] += 1
        room = self.rooms.get(table_id)
        if room is None:
            room = self.rooms[table_id] = Room(self, table_id)
            await topics.hub().listen(table_topic(table_id), room.hear)
        await room.join(socket, user_id)
        if place := room.place_of(user_id):
            self._seats[place.seat_id] += 1
            if place.seat_id not in self._reported:
                self._arrival.set()
        return room

    async def leave(self, table_id: int, socket: Socket) -> None:
        room = self.rooms[table_id]
        if place := room.place_of(room.audience.users.get(socket)):
            asyncio.get_running_loop().call_later(LINGER_SECONDS, self._release, place.seat_id)
        room.leave(socket)
        self._guests[table_id] -= 1
        if not self._guests[table_id]:
            del self._guests[table_id], self.rooms[table_id]
            await topics.hub().ignore(table_topic(table_id), room.hear)

    def _release(self, seat_id: int) -> None:
        self._seats[seat_id] -= 1
        if not self._seats[seat_id]:
            del self._seats[seat_id]

    def _hear_steps(self, message: dict[str, Any]) -> None:
        for table_id, log in message["logs"]:
            room = self.rooms.get(table_id)
            if room and log[-1][0] > room.seq:
                room.follow([Logged(*line) for line in log])

    async def _keep_beating(self) -> None:
        await topics.hub().listen(STEPS_TOPIC, self._hear_steps)
        next_check = 0.0
        while True:
            self._arrival.clear()
            try:
                await self.beat()
                if time.monotonic() >= next_check:
                    next_check = time.monotonic() + BEAT_SECONDS
                    await self._make_up_for_lost_messages()
            except Exception as error:
                cause = str(error).partition("\n")[0] if isinstance(error, AWAY) else type(error)
                logger.warning("The database did not take a heartbeat: %s", cause)
                self.hiccup = True
            await asyncio.sleep(ARRIVAL_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT_SECONDS - ARRIVAL_SECONDS):
                    await self._arrival.wait()

    async def beat(self) -> None:
        seats, hiccup = set(self._seats), self.in_doubt
        outage_at = await self.writer.thread.run(
            presence.beat, self.node_id, seats, self._reported, hiccup=hiccup
        )
        if hiccup:
            logger.warning("Back in touch with the database. Clocks start afresh.")
        # Trouble that came during this heartbeat is for the next one to declare.
        self.hiccup = self.in_doubt and not hiccup
        self._reported, self._beat_at = seats, time.monotonic()
        if outage_at > self.outage_at:
            self.outage_at = outage_at
            for room in self.rooms.values():
                room.set_timer()

    async def _make_up_for_lost_messages(self) -> None:
        self.seats_elsewhere = await self.readers.run(presence.seats_elsewhere, self.node_id)
        rooms = dict(self.rooms)
        stored = await self.readers.run(_stored_seqs, list(rooms))
        for table_id, room in rooms.items():
            if table_id not in stored:
                for socket in room.audience.users:
                    socket.hang_up(NOT_FOUND)
            elif stored[table_id] > room.seq:
                self.spawn(room.catch_up())

    async def stop(self) -> None:
        """The node's row stays, so whoever comes next knows that its players were cut off."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self.writer.thread.stop()
        self.readers.stop()


_hosts: WeakKeyDictionary[asyncio.AbstractEventLoop, Host] = WeakKeyDictionary()


def host() -> Host:
    loop = asyncio.get_running_loop()
    if loop not in _hosts:
        _hosts[loop] = Host()
    return _hosts[loop]
