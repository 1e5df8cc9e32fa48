"""Scenes in which a real event is played through its pages, with the public looking on."""

import asyncio
import gc
import itertools
import re
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from benchmarks.load.players import Crowd
from benchmarks.load.scenes import Figures, latency, milliseconds
from benchmarks.load.sites import Site, site
from benchmarks.load.visitors import Venue, Visitor
from benchmarks.load.web import Web

ARRIVING_AT_ONCE = 32
MOVES_PER_SECOND = 500  # in all. With fewer tables left, each plays faster
NOTICE_SECONDS = 10
MOST_SECONDS = 900
SETTINGS = {
    "DJANGO_SETTINGS_MODULE": "benchmarks.load.quick_passwords",
    "CUTCARD_PACE": "0.05",
    "CUTCARD_METRICS_TOKEN": "benchmark",
}


def _say(text: str) -> None:
    print(f"{time.strftime('%X')} {text}", file=sys.stderr, flush=True)


async def _in_turn(jobs: Iterable[Callable[[], Awaitable[None]]]) -> None:
    async def work(queue: Iterable[Callable[[], Awaitable[None]]]) -> None:
        for job in queue:
            await job()

    queue = iter(jobs)
    await asyncio.gather(*(work(queue) for _ in range(ARRIVING_AT_ONCE)))


class Evening:
    def __init__(self, running: Site, event: dict[str, Any]) -> None:
        self.site, self.event = running, event
        self.venue = Venue(crowd=Crowd(every=2, daring=0.3, playing=True))
        self.visitors: list[Visitor] = []
        self.public: list[Visitor] = []
        self.director = self.visitor(event["director"])
        self.pages = ["/", event["path"], f"{event['path']}bracket/"]
        self.peak_kilobytes = 0

    def visitor(self, session: str = "") -> Visitor:
        number, ports = len(self.visitors), self.site.ports
        self.visitors.append(Visitor(self.venue, ports[number % len(ports)], number, session))
        return self.visitors[-1]

    async def fill_the_room(self, spectators: int) -> None:
        path, password = self.event["path"], self.event["password"]
        await _in_turn(
            partial(self.visitor().sign_in_and_enter, path, email, password)
            for email in self.event["emails"]
        )
        await _in_turn(partial(self.visitor(key).open, path) for key in self.event["sessions"])
        self.public = [self.visitor() for _ in range(spectators)]
        pages = itertools.cycle(self.pages)
        await _in_turn(partial(one.open, next(pages)) for one in self.public)

    async def press(self, event: int, page: str, action: str, **fields: str) -> float:
        """When the director pressed the button."""
        root = f"/admin/tournaments/event/{event}/"
        await self.director.open(root + page)
        pressed = time.perf_counter()
        await self.director.submit(root + action, **fields)
        self.director.leave_page()
        return pressed

    async def order(self, name: str, **fields: str) -> float:
        return await self.press(self.event["event"], f"act/{name}/", f"act/{name}/", **fields)

    async def until(self, done: Callable[[], object], seconds: float = MOST_SECONDS) -> None:
        give_up = time.monotonic() + seconds
        while not done() and time.monotonic() < give_up:
            if self.venue.failures:
                raise self.venue.failures[0]
            await asyncio.sleep(0.1)

    async def time_a_notice(self, number: int) -> float:
        """Seconds to the last public page: of the event and of the lobby, by turns."""
        venue, text, in_lobby = self.venue, f"Notice {number}.", bool(number % 2)
        watching = [one for one in self.public if (one.path == "/") == in_lobby]
        venue.awaited, venue.reached = text.encode(), {}
        if in_lobby:
            sent = await self.press(self.event["drafts"][number], "change/", "publish/")
        else:
            sent = await self.order("announce", text=text)
        await self.until(lambda: all(one in venue.reached for one in watching), 30)
        return max(venue.reached.get(one, time.perf_counter()) for one in watching) - sent

    async def keep_watch(self) -> None:
        for turn in itertools.count():
            self.peak_kilobytes = max(self.peak_kilobytes, self.site.kilobytes())
            if turn % 10 == 0:
                moves, seated = len(self.venue.crowd.tally.latencies), len(self.venue.at_tables)
                _say(f"{len(self.visitors)} came, {seated} at tables, {moves} moves")
            await asyncio.sleep(1)

    async def keep_the_pace(self) -> None:
        """It is set by the round's size, so a round's last tables play no faster than its first."""
        games, earlier = self.venue.games, 0
        await self.until(lambda: games)
        while True:
            await self.until(lambda: not self.venue.at_tables)
            tables, earlier = len(games) - earlier, len(games)
            self.venue.crowd.every = max(0.1, tables * 2 / 7 / MOVES_PER_SECOND)
            await self.until(lambda: self.venue.at_tables)

    async def longest_collection(self) -> float:
        longest = 0.0
        for port in self.site.ports:
            web = Web(self.venue.traffic, port, 0)
            reply = await web.ask("/metrics", None, "Authorization: Bearer benchmark\r\n")
            found = re.findall(r"(?m)^cutcard_longest_collection_seconds\S* (\S+)", reply.text)
            longest = max(longest, *map(float, found))
        return longest


@asynccontextmanager
async def evening(setup: str, players: int, entered: int, hands: int) -> AsyncIterator[Evening]:
    with site(setup, **SETTINGS) as running:
        ready = Evening(running, await running.ask("big_event", players, entered, hands))
        running.start()
        gc.disable()  # A pause here would count against the site.
        chores = [
            asyncio.create_task(one) for one in (ready.keep_watch(), ready.venue.keep_pinging())
        ]
        try:
            yield ready
        finally:
            gc.enable()
            for chore in chores:
                chore.cancel()
            for visitor in ready.visitors:
                visitor.leave_page()
                visitor.web.hang_up()


async def whole_event(setup: str, players: int, spectators: int, entered: int = 0) -> Figures:
    async with evening(setup, players, entered, hands=3) as night:
        venue, began = night.venue, time.monotonic()
        await night.fill_the_room(spectators)
        arriving, notices = time.monotonic() - began, []
        await night.order("start", reason="Everybody is here.")
        pace = asyncio.create_task(night.keep_the_pace())
        for number in range(len(night.event["drafts"])):
            await night.until(lambda: venue.told_their_result, NOTICE_SECONDS)
            if venue.told_their_result or _is_the_final(venue):
                break
            notices.append(await night.time_a_notice(number))
        await night.until(lambda: venue.told_their_result)
        pace.cancel()
        ended = time.monotonic()
        await night.until(lambda: len(venue.told_their_result) == players, MOST_SECONDS / 3)
        return {
            "players": players,
            "spectators": spectators,
            "seconds_to_arrive": round(arriving),
            **latency(venue.crowd.tally),
            "notices": len(notices),
            "notice_median_ms": milliseconds(notices, 0.5),
            "notice_worst_ms": milliseconds(notices, 1),
            "told_their_result": len(venue.told_their_result),
            "seconds_to_tell_all": round(time.monotonic() - ended),
            "peak_mb": night.peak_kilobytes // 1024,
            "longest_collection_ms": round(1000 * await night.longest_collection()),
            "pages": venue.traffic.answers.total() - venue.traffic.files,
            "files": venue.traffic.files,
            "busy": venue.traffic.answers[503],
            "mishaps": dict(venue.mishaps),
            **await night.site.ask("outcome", night.event["event"]),
        }


def _is_the_final(venue: Venue) -> bool:
    """An event that has ended takes no announcement."""
    return bool(venue.at_tables) and venue.crowd.every <= 0.1 and len(venue.at_tables) <= 7


class Strangers:
    """Signed-out visitors who ask for the three public pages in turn."""

    def __init__(self, night: Evening, *, afresh: bool) -> None:
        """With `afresh`, each address is new, so that no copy can answer it."""
        self._night, self._afresh = night, afresh
        self._numbers = itertools.count()
        self._idle: list[Web] = []
        self.statuses: Counter[int] = Counter()
        self.waits: list[float] = []  # of those who got their page

    async def ask(self) -> None:
        night, number = self._night, next(self._numbers)
        web = self._idle.pop() if self._idle else night.visitor().web
        path = night.pages[number % 3] + (f"?visit={time.time_ns()}" if self._afresh else "")
        began = time.perf_counter()
        status = (await web.ask(path)).status
        self.statuses[status] += 1
        if status == 200:
            self.waits.append(time.perf_counter() - began)
        self._idle.append(web)

    async def flat_out(self, seconds: float, at_once: int) -> float:
        """Pages a second."""
        stop = time.perf_counter() + seconds

        async def keep_asking() -> None:
            while time.perf_counter() < stop:
                await self.ask()

        await asyncio.gather(*(keep_asking() for _ in range(at_once)))
        return round(self.statuses[200] / (time.perf_counter() - stop + seconds), 1)

    async def at_a_rate(self, seconds: float, per_second: int) -> None:
        began, asking = time.perf_counter(), []
        for number in range(int(seconds * per_second)):
            await asyncio.sleep(began + number / per_second - time.perf_counter())
            asking.append(asyncio.create_task(self.ask()))
        await asyncio.gather(*asking)


async def strangers(players: int, seconds: float) -> Figures:
    async with evening("embedded", players, players, hands=30) as night:
        crowd = night.venue.crowd
        await night.fill_the_room(0)
        await night.order("start", reason="Everybody is here.")
        await night.until(lambda: len(night.venue.games) == players // 7)
        figures: Figures = {}

        async def during(name: str, load: Awaitable[float | None]) -> None:
            tally = crowd.fresh_tally()
            if rate := await load:
                figures[f"{name}_pages_per_second"] = rate
            figures[f"{name}_move_p99_ms"] = milliseconds(tally.latencies, 0.99)

        await asyncio.sleep(2)
        await during("quiet", asyncio.sleep(2 * seconds))
        steady, flood = Strangers(night, afresh=False), Strangers(night, afresh=True)
        await during("steady", steady.at_a_rate(2 * seconds, 200))
        await during("shared", Strangers(night, afresh=False).flat_out(seconds / 2, 8))
        await during("afresh", Strangers(night, afresh=True).flat_out(seconds / 2, 2))
        await during("flood", flood.at_a_rate(seconds, 200))
        after = Strangers(night, afresh=True)
        await after.ask()
        return figures | {
            "steady_page_p99_ms": milliseconds(steady.waits, 0.99),
            "steady_answers": dict(steady.statuses),
            "flood_answers": dict(flood.statuses),
            "page_after_flood_ms": milliseconds(after.waits, 1),
            "mishaps": dict(night.venue.mishaps),
        }
