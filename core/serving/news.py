"""Finding, for a whole crowd at once, whose own part of a page has changed."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Protocol

from django.db import close_old_connections

from core import vital
from core.database import AWAY, Threads, batched
from core.realtime.loops import one_per_loop
from core.serving.renderer import there_or_in

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.05
REST_PER_SECOND_OF_WORK = 3
USERS_AT_ONCE = 1_000
# Play alone seldom changes what a reader is told, so a crowd is looked up less often for it.
MOST_SECONDS_APART, LEAST_SECONDS_APART, SECONDS_PER_READER = 10, 1, 0.005


class News(NamedTuple):
    stamp: str  # changes whenever what the page tells this person does
    go: str = ""  # the table that is waiting for them


# Each takes a page's name, what it is about, and user ids. It leaves out those of another's page.
sources: list[Callable[[str, int, Sequence[int]], Mapping[int, News]]] = []


class Reader(Protocol):
    page: str
    about: int
    user_id: int | None
    stamp: str | None

    def tell(self, news: News, crowd: int) -> None: ...


def _look_up(page: str, about: int, users: Sequence[int]) -> dict[int, News]:
    try:
        return {user: one for ask in sources for user, one in ask(page, about, users).items()}
    finally:
        close_old_connections()


@dataclass
class _Readership:
    readers: set[Reader] = field(default_factory=set)
    newcomers: set[Reader] = field(default_factory=set)
    checked_at: float = field(default_factory=time.monotonic)
    wait: float = MOST_SECONDS_APART  # from then until the next check


class Newsroom:
    def __init__(self) -> None:
        self._pages: dict[str, dict[int, _Readership]] = {}
        self._thread = Threads(1, "news")
        self._stirred = asyncio.Event()
        self._task = asyncio.create_task(self._keep_checking())

    def join(self, reader: Reader) -> None:
        group = self._pages.setdefault(reader.page, {}).setdefault(reader.about, _Readership())
        group.readers.add(reader)
        group.newcomers.add(reader)
        self._stirred.set()

    def leave(self, reader: Reader) -> None:
        groups = self._pages[reader.page]
        groups[reader.about].readers.discard(reader)
        groups[reader.about].newcomers.discard(reader)
        if not groups[reader.about].readers:
            del groups[reader.about]
        if not groups:
            del self._pages[reader.page]

    def hear(self, page: str, *, personal: bool) -> None:
        for group in self._pages.get(page, {}).values():
            unhurried = max(LEAST_SECONDS_APART, SECONDS_PER_READER * len(group.readers))
            group.wait = min(group.wait, 0 if personal else unhurried)

    @vital.lasting("check for news")
    async def _keep_checking(self) -> None:
        while True:
            if not self._pages:
                self._stirred.clear()
                await self._stirred.wait()
            began = time.monotonic()
            for group in [one for groups in self._pages.values() for one in groups.values()]:
                readers, group.newcomers = group.newcomers, set()
                if began >= group.checked_at + group.wait:
                    readers, group.checked_at, group.wait = group.readers, began, MOST_SECONDS_APART
                try:
                    await self._check(list(readers))
                except AWAY:
                    group.wait = LEAST_SECONDS_APART
                except Exception:
                    logger.exception("Could not look up what is new for a page's readers")
            rest = REST_PER_SECOND_OF_WORK * (time.monotonic() - began)
            await asyncio.sleep(min(max(TICK_SECONDS, rest), LEAST_SECONDS_APART))

    async def _check(self, readers: list[Reader]) -> None:
        found: dict[int, News] = {}
        for users in batched(sorted({one.user_id or 0 for one in readers}), USERS_AT_ONCE):
            work = partial(_look_up, readers[0].page, readers[0].about, users)
            found |= await there_or_in(self._thread, work)
        told = [
            (news, one)
            for one in readers
            if (news := found.get(one.user_id or 0)) and news.stamp != one.stamp
        ]
        # Table by table, so that the first can begin while the last are still on their way.
        for news, reader in sorted(told, key=lambda pair: pair[0].go):
            reader.tell(news, len(told))

    async def stop(self) -> None:
        self._task.cancel()
        self._thread.stop()


newsroom = one_per_loop(Newsroom)
