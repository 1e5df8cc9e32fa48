"""One table in one process: its cached state, its sockets and its timer.

The cache is never trusted over the database: a write built on a stale cache loses, and the room
then catches up from the log.
"""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from blackjack import engine
from blackjack.commands import Action, Move, RefusedError
from core import clock
from core.realtime import metrics
from core.realtime.alarm import Alarm
from core.realtime.lag import SLOW_SECONDS, lag
from core.realtime.sockets import Socket
from tables import experts, loading, presence
from tables.live import dealer, messages, steps, timing
from tables.live.orders import Control, TableOrder
from tables.live.state import Live, Step
from tables.sockets import roster
from tables.sockets.audience import Audience
from tables.sockets.chances import Chances
from tables.sockets.node import LocalNode
from tables.sockets.roster import Place

RETRY_SECONDS = 0.5
WRITE_ATTEMPTS = 5
# Of the processes that share a table, one acts on time and the others this much later.
GIVE_WAY_SECONDS = 0.1
# How often an expert is asked whether it has decided, and how long the asking may take.
EXPERT_LOOK_SECONDS = 0.2
EXPERT_ASK_SECONDS = 1


class Room:
    def __init__(self, node: LocalNode, table_id: int) -> None:
        self.node = node
        self.table_id = table_id
        self.roster = roster.NOT_LOADED
        self.refreshed_at = time.monotonic()
        self.live: Live | None = None
        self.audience = Audience(node.spawn)
        self._chances = Chances(node, self.audience)
        self._wrote_last = False
        self._shown_late = 0  # by how much the present turn was, in milliseconds
        self._refresh_is_waiting = False
        self._update: messages.Update | None = None
        self._lock = asyncio.Lock()
        self._roster_lock = asyncio.Lock()  # Its own, so that no move waits for a refresh.
        self._alarm = Alarm()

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
        user_id = self.audience.users[socket]
        self.audience.send(socket, self._snapshot(user_id))
        if self.live and user_id not in self.roster.places:
            self._chances.follow(self.live)
            self._chances.greet(socket)

    def _snapshot(self, user_id: int | None) -> str:
        if self.live is None:
            return self.roster.waiting_for(user_id)
        sitters, notices = self.roster.sitters, self.roster.notices_for(user_id)
        seat, now = self.seat_of(user_id), clock.milliseconds()
        return messages.snapshot(self.live, sitters, seat, now, notices)

    def refresh_soon(self) -> None:
        """Load the roster again, and tell each viewer what has changed for them."""
        self.refreshed_at = time.monotonic()
        if not self._refresh_is_waiting:
            self._refresh_is_waiting = True
            self.node.spawn(self._refresh())

    async def _refresh(self) -> None:
        async with self._lock:
            self._refresh_is_waiting = False
            if self.live is None:
                await self._reload()
                return
        async with self._roster_lock:
            before = self.roster
            after, _ = await self.node.rosters.ask(roster.Wanted(self.table_id, with_game=False))
            self.roster = after
        if after.details_for(None) != before.details_for(None):
            self.audience.broadcast(after.details_for)
            return
        for socket, user_id in self.audience.users.items():
            if after.notices_for(user_id) != before.notices_for(user_id):
                self.audience.send(socket, after.details_for(user_id))

    async def submit(self, choose: Callable[[Live, int], TableOrder | None]) -> TableOrder | None:
        """Store and broadcast the order that `choose` gives for the newest state, if any."""
        async with self._lock:
            for _ in range(WRITE_ATTEMPTS):
                if self.live is None:
                    raise RefusedError("not_started", "Play has not begun.")
                now = clock.milliseconds()
                order = choose(self.live, now)
                if order is None:
                    return None
                step = steps.advance(self.live, order, now)
                if await self.node.writer.ask(step):
                    self._show(step, ours=True)
                    return order
                await self._catch_up()
        raise RefusedError("busy", "The table is busy. Try again.")

    def hear(self, message: dict[str, Any]) -> None:
        """A message on the table's topic, from any process, this one included."""
        if "announcement" in message:
            self.node.in_turn(partial(self._announce, message["announcement"], message["relay"]))
        elif "chances" in message:
            self._chances.hear(message["chances"])
        else:
            self.audience.broadcast(lambda _: message["relay"])

    def _announce(self, text: str, relay: str) -> None:
        self.audience.broadcast(lambda _: relay)
        if self.live is None or self._roster_lock.locked():
            self.refresh_soon()
        else:  # A thousand rooms hear this together, so they do not ask the database.
            self.roster = self.roster._replace(announcement=text)
            self.audience.broadcast(self.roster.details_for)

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
        wanted = roster.Wanted(self.table_id, with_game=True)
        self.roster, self.live = await self.node.rosters.ask(wanted)
        self.audience.broadcast(self._snapshot)
        self.set_timer()

    def _apply(self, live: Live, log: list[loading.Logged]) -> None:
        for step in loading.replay(live, log):
            self._show(step)

    def _show(self, step: Step, *, ours: bool = False) -> None:
        self.live, self._wrote_last = step.live, ours
        now = clock.milliseconds()
        if step.live.turn_seq == step.live.seq:
            self._shown_late = min(max(0, now - step.live.clock_started), SLOW_SECONDS * 1000)
        self._update = update = messages.Update(step, now, self._update)
        self.audience.broadcast(lambda user_id: update.text_for(self.seat_of(user_id)))
        self._chances.follow(step.live)
        if ours and dealer.awaited_expert(step.live, now):
            self.node.spawn(self._thought(step.live))  # It thinks while the players watch.
        self.set_timer()

    def set_timer(self, at_least: float = 0) -> None:
        due = timing.due(self.live) if self.live and self.audience.users else None
        if self.live is None or due is None:
            self._alarm.cancel()
            return
        restart = dealer.needs_restart(self.live, self.node.outage_at)
        wait = 0 if restart else max(0, due - clock.milliseconds()) / 1000
        if self.node.seats_elsewhere and not self._wrote_last:
            wait += GIVE_WAY_SECONDS
        self._alarm.set(max(wait, at_least), self._ring)

    def _ring(self) -> None:
        self.node.spawn(self._act())

    async def times_out(self, user_id: int | None) -> bool:
        """A move is too late only if the timeout would be stored now, and then it is."""
        live = self.live
        if live is None or clock.milliseconds() <= live.deadline:
            return False
        seat = self.seat_of(user_id)
        turn = engine.decision(live.table)
        if seat is None or turn is None or turn.seat != seat or live.is_played_for(seat):
            return False
        return await self._act() == Move(seat, Action.TIMEOUT)

    async def _act(self) -> TableOrder | None:
        """Do what is due, and say what that was."""
        assert self.live is not None
        planned, done, thought = self.live, None, dealer.NO_THOUGHT

        def choose(live: Live, now: int) -> TableOrder | None:
            if live is not planned or self.node.in_doubt:
                return None
            own = dealer.Attendance(self._here(), self.node.outage_at, lag().slow_at, self._heard())
            return dealer.due_order(live, now, own.joined_with(elsewhere), thought)

        try:
            elsewhere = await self._attendance_elsewhere(planned)
            thought = await self._thought(planned)
            done = await self.submit(choose)
        finally:
            if thought.is_coming and self.live is planned:
                self.set_timer(EXPERT_LOOK_SECONDS)
            elif done is None and self.live is planned:
                self._retry_if_overdue()
        due = None if planned.setup.has_experts else timing.due(planned)  # They may take longer.
        if done is not None and due and done is not Control.RESTART:
            metrics.timer_lag_seconds.observe(max(0, clock.milliseconds() - due) / 1000)
        return done

    async def _thought(self, live: Live) -> dealer.Thought:
        if not dealer.awaited_expert(live, clock.milliseconds()):
            return dealer.NO_THOUGHT
        try:
            async with asyncio.timeout(EXPERT_ASK_SECONDS):
                return await self.node.enquirer.run(experts.consult, live)
        except TimeoutError:
            return dealer.Thought(is_coming=True)

    def _heard(self) -> int:
        """The time as the players have it, who saw this turn late and whose moves come late."""
        return clock.milliseconds() - lag().milliseconds - self._shown_late

    def _retry_if_overdue(self) -> None:
        due = timing.due(self.live) if self.live else None
        # A timer can ring a moment early, or before the lag is made up. It must then ring on time.
        left = (due - self._heard()) / 1000 if due else -RETRY_SECONDS
        self.set_timer(max(left, 0.005) if left > -GIVE_WAY_SECONDS else RETRY_SECONDS)

    def _seats(self) -> dict[int, int]:
        """Their ids, by number."""
        return {one.number: one.seat_id for one in self.roster.places.values() if one.number}

    def _here(self) -> frozenset[int]:
        return frozenset(number for number, pk in self._seats().items() if self.node.holds(pk))

    async def _attendance_elsewhere(self, live: Live) -> dealer.Attendance:
        """The database is asked only before anybody is timed out or marked absent."""
        if turn := engine.decision(live.table):
            if turn.seat not in live.setup.humans:
                return dealer.Attendance()
        else:
            seats, others = self._seats(), dealer.humans_in(live) - self._here()
            if all(seats[number] in self.node.seats_elsewhere for number in others):
                return dealer.Attendance(frozenset(others))
        known = await self.node.readers.run(presence.attendance, self.table_id, self.node.id)
        if turn and turn.seat in self._here() - known.present:
            return known._replace(heard_until=None)  # No other process can have their move.
        return known
