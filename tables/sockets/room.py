"""One table in one process: its cached state, its sockets and its timer.

The cache is never trusted over the database: a write built on a stale cache loses, and the room
then catches up from the log.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from blackjack import engine
from blackjack.commands import RefusedError
from core import clock
from core.realtime import metrics
from core.realtime.sockets import Socket
from tables import loading, presence
from tables.live import dealer, messages, steps, timing
from tables.live.orders import TableOrder
from tables.live.state import Live, Step
from tables.sockets import roster
from tables.sockets.audience import Audience
from tables.sockets.node import LocalNode
from tables.sockets.roster import Place

RETRY_SECONDS = 0.5
WRITE_ATTEMPTS = 5
# Of the processes that share a table, one acts on time and the others this much later.
GIVE_WAY_SECONDS = 0.1


class Room:
    def __init__(self, node: LocalNode, table_id: int) -> None:
        self.node = node
        self.table_id = table_id
        self.roster = roster.NOT_LOADED
        self.refreshed_at = time.monotonic()
        self.live: Live | None = None
        self.audience = Audience(node.spawn)
        self._wrote_last = False
        self._lock = asyncio.Lock()
        self._roster_lock = asyncio.Lock()  # Its own, so that no move waits for a refresh.
        self._timer: asyncio.TimerHandle | None = None

    @property
    def seq(self) -> int:
        return self.live.seq if self.live else self.roster.seq

    def place_of(self, user_id: int | None) -> Place | None:
        return None if user_id is None else self.roster.places.get(user_id)

    def seat_of(self, user_id: int | None) -> int | None:
        place = self.place_of(user_id)
        return place.number if place else None

    async def join(self, socket: Socket, user_id: int | None) -> None:
        async with self._lock:
            if not self.roster.sitters:
                await self._reload()
            self.audience.add(socket, user_id, seated=user_id in self.roster.places)
            self.send_snapshot(socket)
            self.set_timer()

    def leave(self, socket: Socket) -> None:
        self.audience.remove(socket)
        self.set_timer()

    def send_snapshot(self, socket: Socket) -> None:
        self.audience.send(socket, self._snapshot(self.audience.users[socket]))

    def _snapshot(self, user_id: int | None) -> str:
        if self.live is None:
            return self.roster.waiting_for(user_id)
        sitters, notices = self.roster.sitters, self.roster.notices_for(user_id)
        seat, now = self.seat_of(user_id), clock.milliseconds()
        return messages.snapshot(self.live, sitters, seat, now, notices)

    async def refresh(self) -> None:
        """Load the roster again, and tell each viewer what has changed for them."""
        self.refreshed_at = time.monotonic()
        async with self._lock:
            if self.live is None:
                await self._reload()
                return
        async with self._roster_lock:
            before = self.roster
            self.roster = after = await self.node.readers.run(roster.load, self.table_id)
        if after.details_for(None) != before.details_for(None):
            self.audience.broadcast(after.details_for)
            return
        for socket, user_id in self.audience.users.items():
            if after.notices_for(user_id) != before.notices_for(user_id):
                self.audience.send(socket, after.details_for(user_id))

    async def submit(self, choose: Callable[[Live, int], TableOrder | None]) -> bool:
        """Store and broadcast the order that `choose` gives for the newest state, if any."""
        async with self._lock:
            for _ in range(WRITE_ATTEMPTS):
                if self.live is None:
                    raise RefusedError("not_started", "Play has not begun.")
                now = clock.milliseconds()
                order = choose(self.live, now)
                if order is None:
                    return False
                step = steps.advance(self.live, order, now)
                if await self.node.writer.write(step):
                    self._show(step, ours=True)
                    return True
                await self._catch_up()
        raise RefusedError("busy", "The table is busy. Try again.")

    def hear(self, message: dict[str, Any]) -> None:
        """A message on the table's topic, from any process, this one included."""
        if "relay" in message:
            self.audience.broadcast(lambda _: message["relay"])
        else:
            self.node.spawn(self.refresh())

    def follow(self, log: list[loading.Logged]) -> None:
        """Steps that somebody else has stored."""
        if self.live and log[0].seq == self.seq + 1 and not self._lock.locked():
            self._apply(self.live, log)
        else:
            self.node.spawn(self._follow(log))

    async def _follow(self, log: list[loading.Logged]) -> None:
        async with self._lock:
            if self.live is None or log[0].seq > self.seq + 1:
                await self._catch_up()
            else:
                self._apply(self.live, [line for line in log if line.seq > self.seq])

    async def catch_up(self) -> None:
        async with self._lock:
            await self._catch_up()

    async def _catch_up(self) -> None:
        if self.live is None:
            await self._reload()
        else:
            log = await self.node.readers.run(loading.log_after, self.table_id, self.seq)
            self._apply(self.live, log)

    async def _reload(self) -> None:
        self.roster, self.live = await self.node.readers.run(roster.load_with_game, self.table_id)
        self.audience.broadcast(self._snapshot)
        self.set_timer()

    def _apply(self, live: Live, log: list[loading.Logged]) -> None:
        for step in loading.replay(live, log):
            self._show(step)

    def _show(self, step: Step, *, ours: bool = False) -> None:
        self.live, self._wrote_last = step.live, ours
        update = messages.Update(step, clock.milliseconds())
        self.audience.broadcast(lambda user_id: update.text_for(self.seat_of(user_id)))
        self.set_timer()

    def set_timer(self, at_least: float = 0) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        due = timing.due(self.live) if self.live and self.audience.users else None
        if self.live is None or due is None:
            return
        restart = dealer.needs_restart(self.live, self.node.outage_at)
        wait = 0 if restart else max(0, due - clock.milliseconds()) / 1000
        if self.node.seats_elsewhere and not self._wrote_last:
            wait += GIVE_WAY_SECONDS
        self._timer = asyncio.get_running_loop().call_later(max(wait, at_least), self._ring)

    def _ring(self) -> None:
        self.node.spawn(self._act())

    async def _act(self) -> None:
        assert self.live is not None
        planned, acted = self.live, False

        def choose(live: Live, now: int) -> TableOrder | None:
            if live is not planned or self.node.in_doubt:
                return None
            return dealer.due_order(live, now, attendance)

        try:
            attendance = await self._attendance(planned)
            acted = await self.submit(choose)
        finally:
            if not acted and self.live is planned:
                self._retry_if_overdue()
        due = timing.due(planned)
        if acted and due and not dealer.needs_restart(planned, attendance.outage_at):
            metrics.timer_lag_seconds.observe(max(0, clock.milliseconds() - due) / 1000)

    def _retry_if_overdue(self) -> None:
        due = timing.due(self.live) if self.live else None
        # A timer can ring a moment early, and must then ring again on time.
        early = due is not None and due - clock.milliseconds() > -GIVE_WAY_SECONDS * 1000
        self.set_timer(0.005 if early else RETRY_SECONDS)

    async def _attendance(self, live: Live) -> dealer.Attendance:
        """The database is asked only before anybody is timed out or marked absent."""
        node, now = self.node, clock.milliseconds()
        seats = {
            place.number: place.seat_id for place in self.roster.places.values() if place.number
        }
        here = {number: now for number, seat_id in seats.items() if node.holds(seat_id)}
        if turn := engine.decision(live.table):
            if turn.seat not in live.setup.humans:
                return dealer.Attendance({}, node.outage_at)
        else:
            others = dealer.humans_in(live) - here.keys()
            if all(seats[number] in node.seats_elsewhere for number in others):
                return dealer.Attendance(dict.fromkeys(seats, now), node.outage_at)
        stored = await node.readers.run(presence.attendance, self.table_id, node.id)
        return dealer.Attendance(here | stored.heard_at, max(stored.outage_at, node.outage_at))
