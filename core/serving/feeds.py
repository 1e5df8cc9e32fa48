"""Pushing a page's shared parts to all who watch it: one rendering and one message a change."""

import asyncio
import logging
import time
from collections.abc import Iterable
from functools import partial
from typing import Protocol

import orjson

from core import vital
from core.database import Threads
from core.realtime.loops import one_per_loop
from core.serving import differences
from core.serving.copies import Address, Copy, copies
from core.serving.renderer import there_or_in

logger = logging.getLogger(__name__)

# Each search or followed player is an address of its own. Beyond these, pages fetch themselves.
MOST_FEEDS = 300
# Searches are many and have one reader each. They must not shut out the pages that a crowd reads.
MORE_FOR_PLAIN_PAGES = 100
QUIET_SECONDS = 1.0
TICK_SECONDS = 0.05
REST_PER_SECOND_OF_WORK = 1.5
SOCKETS_AT_ONCE = 100


class Viewer(Protocol):
    page: str

    def push(self, text: str) -> None: ...

    def lose_feed(self) -> None: ...


async def push_to_all(viewers: Iterable[Viewer], text: str) -> None:
    """Moves get their turn in between."""
    for count, viewer in enumerate(list(viewers), start=1):
        viewer.push(text)
        if count % SOCKETS_AT_ONCE == 0:
            await asyncio.sleep(0)


def _message(pieces: list[differences.Piece]) -> str:
    return orjson.dumps({"type": "parts", "lines": pieces}).decode()


class Feed:
    def __init__(self, address: Address, page: str) -> None:
        self.address, self.page = address, page
        self.viewers: set[Viewer] = set()
        self.newcomers: set[Viewer] = set()  # who hold no text yet
        self.copy: Copy | None = None
        self.tried_at = 0.0
        self._whole = ""

    def add(self, viewer: Viewer) -> None:
        # An out-of-date text could undo what their page, rendered afresh, already shows.
        if self.copy and copies().is_current(self.copy):
            self.viewers.add(viewer)
            viewer.push(self._whole)
        else:
            self.newcomers.add(viewer)

    def urgency(self, now: float) -> float:
        """Above zero if it is due. The most watched go first, but everybody's turn comes."""
        if self.copy and copies().is_current(self.copy):
            return 0
        return (len(self.viewers) + len(self.newcomers)) * (now - self.tried_at - QUIET_SECONDS)

    async def show(self, copy: Copy, newcomers: set[Viewer]) -> None:
        old, self.copy, self._whole = self.copy, copy, _message([copy.text])
        holders = list(self.viewers)
        newcomers = self.newcomers if copies().is_current(copy) else self.newcomers & newcomers
        self.viewers |= newcomers
        self.newcomers = self.newcomers - newcomers
        if old and old.text != copy.text:
            pieces = differences.between(old.text.split("\n"), copy.text.split("\n"))
            await push_to_all(holders, _message(pieces))
        await push_to_all(newcomers, self._whole)


class Feeds:
    """They have a thread of their own, so a queue of pages does not hold them up."""

    def __init__(self) -> None:
        self._feeds: dict[tuple[Address, str], Feed] = {}
        self._thread = Threads(1, "feeds")
        self._stirred = asyncio.Event()
        self._task = asyncio.create_task(self._keep_feeding())

    def join(self, viewer: Viewer, address: Address) -> Feed | None:
        """None if there are too many feeds."""
        feed = self._feeds.get((address, viewer.page))
        most = MOST_FEEDS + (0 if address.query or address.key else MORE_FOR_PLAIN_PAGES)
        if feed is None and len(self._feeds) < most:
            feed = self._feeds[address, viewer.page] = Feed(address, viewer.page)
            self._stirred.set()
        if feed:
            feed.add(viewer)
        return feed

    def leave(self, viewer: Viewer, feed: Feed) -> None:
        feed.viewers.discard(viewer)
        feed.newcomers.discard(viewer)
        if not (feed.viewers or feed.newcomers):
            del self._feeds[feed.address, feed.page]

    @vital.lasting("feed of live pages")
    async def _keep_feeding(self) -> None:
        while True:
            if not self._feeds:
                self._stirred.clear()
                await self._stirred.wait()
            now = time.monotonic()
            feed = max(self._feeds.values(), key=lambda one: one.urgency(now), default=None)
            if feed is None or feed.urgency(now) <= 0:
                await asyncio.sleep(TICK_SECONDS)
                continue
            feed.tried_at = now
            try:
                await self._update(feed)
            except Exception:
                logger.exception("A live page could not be updated")

    async def _update(self, feed: Feed) -> None:
        copy, newcomers = copies().latest(feed.address), set(feed.newcomers)
        rest_until = 0.0
        if copy is None or not copies().is_current(copy):
            copy, response = await copies().render(feed.address, partial(there_or_in, self._thread))
            now = time.monotonic()
            rest_until = now + min(QUIET_SECONDS, REST_PER_SECOND_OF_WORK * (now - feed.tried_at))
            if response.status_code >= 500:
                return  # The database may be back in a second.
        if copy and copy.page == feed.page:
            await feed.show(copy, newcomers)
        else:
            for viewer in feed.viewers | feed.newcomers:
                viewer.lose_feed()
        await asyncio.sleep(rest_until - time.monotonic())

    async def stop(self) -> None:
        self._task.cancel()
        self._thread.stop()


feeds = one_per_loop(Feeds)
