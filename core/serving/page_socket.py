"""A live page's socket (docs/sockets.md, static/js/live/)."""

import asyncio
import time
from collections import defaultdict
from itertools import islice
from typing import Any
from urllib.parse import unquote

from django.http import QueryDict

from core import clock, vital
from core.realtime import pages, topics
from core.realtime.loops import one_per_loop
from core.realtime.sockets import Socket
from core.serving.copies import Address
from core.serving.feeds import QUIET_SECONDS, Feed, feeds, push_to_all
from core.serving.news import News, newsroom
from core.serving.sharing import is_shared

# Pages that are told together spread their requests over this much for each of them.
MILLISECONDS_PER_FETCH = 10
PULSE_SECONDS = 10
# Some things change with nobody's stamp, such as a wallet. So a few pages are fetched in turn.
FETCHES_PER_PULSE = 10
LEAST_SECONDS_BETWEEN_FETCHES = 25


def _changed(crowd: int) -> str:
    return f'{{"type":"changed","within":{MILLISECONDS_PER_FETCH * (crowd - 1)}}}'


def _time() -> str:
    return f'{{"type":"time","now":{clock.milliseconds()}}}'


class PageSocket(Socket):
    kind = "page"
    page = ""
    about = 0
    stamp: str | None = None
    _feed: Feed | None = None

    async def connect(self) -> None:
        query = QueryDict(self.scope["query_string"])
        self.page = self.scope["url_route"]["kwargs"]["name"]
        about, address, stamp = query.get("about", ""), query.get("address"), query.get("stamp")
        if query:
            self.push(_time())
            switchboard().pulsed.add(self)
        if address is not None:
            self._feed = self._join_feed(address, query.get("key", ""))
        if self._feed is None and (address is not None or stamp is None):
            self.lose_feed()
        if self.user_id is not None and stamp is not None:
            self.about = int(about) if about.isdecimal() and len(about) < 10 else 0
            self.stamp = stamp
            newsroom().join(self)
            switchboard().fetched_at[self] = time.monotonic()
        elif stamp:
            self.push(_changed(1))  # They have been signed out.

    def _join_feed(self, address: str, key: str) -> Feed | None:
        path, _, query = address.partition("?")
        if not is_shared(path := unquote(path)):
            return None
        scheme = "https" if self.scope["scheme"] == "wss" else "http"
        host = dict(self.scope["headers"]).get(b"host", b"")
        return feeds().join(self, Address(scheme, host, path, query.encode(), key))

    def lose_feed(self) -> None:
        """From now on the page fetches itself after each change. It may have missed one."""
        self._leave_feed()
        fetchers = switchboard().fetchers[self.page]
        fetchers.add(self)
        if self in switchboard().pulsed:
            self.push(_changed(len(fetchers)))

    def _leave_feed(self) -> None:
        if self._feed:
            feeds().leave(self, self._feed)
            self._feed = None

    def tell(self, news: News, crowd: int) -> None:
        self.stamp = news.stamp
        self.push(f'{{"type":"go","to":"{news.go}"}}' if news.go else _changed(crowd))

    async def disconnect(self, code: int) -> None:
        self._leave_feed()
        if self.stamp is not None:
            newsroom().leave(self)
        switchboard().forget(self)


class Switchboard:
    """All of this process's page sockets."""

    def __init__(self) -> None:
        self.fetchers: defaultdict[str, set[PageSocket]] = defaultdict(set)  # with no feed, by page
        self.pulsed: set[PageSocket] = set()
        self.fetched_at: dict[PageSocket, float] = {}  # the signed-in, the longest ago first
        self._missed: dict[str, bool] = {}  # for each page that has just been told of a change
        self._task = asyncio.create_task(self._keep_pulsing())
        topics.hub().listen(pages.TOPIC, self._hear)

    def forget(self, socket: PageSocket) -> None:
        self.pulsed.discard(socket)
        self.fetched_at.pop(socket, None)
        self.fetchers[socket.page].discard(socket)
        if not self.fetchers[socket.page]:
            del self.fetchers[socket.page]

    def _hear(self, message: dict[str, Any]) -> None:
        for page in message["pages"]:
            newsroom().hear(page, personal=message["personal"])
            if message["public"] and page in self.fetchers:
                self._tell_fetchers(page)

    def _tell_fetchers(self, page: str) -> None:
        if page in self._missed:
            self._missed[page] = True
            return
        self._missed[page] = False
        asyncio.get_running_loop().call_later(QUIET_SECONDS, self._end_quiet, page)
        sockets = self.fetchers.get(page, set())
        text = _changed(len(sockets))
        for socket in sockets:
            socket.push(text)

    def _end_quiet(self, page: str) -> None:
        if self._missed.pop(page):
            self._tell_fetchers(page)

    @vital.lasting("pulse of live pages")
    async def _keep_pulsing(self) -> None:
        """A page that hears nothing knows that it is cut off. A lost message is made up for."""
        while True:
            await asyncio.sleep(PULSE_SECONDS)
            await push_to_all(self.pulsed, _time())
            for sockets in list(self.fetchers.values()):
                await push_to_all(sockets & self.pulsed, _changed(len(sockets)))
            now = time.monotonic()
            for socket, at in list(islice(self.fetched_at.items(), FETCHES_PER_PULSE)):
                if now - at > LEAST_SECONDS_BETWEEN_FETCHES:
                    socket.push(_changed(FETCHES_PER_PULSE))
                    del self.fetched_at[socket]
                    self.fetched_at[socket] = now

    async def stop(self) -> None:
        self._task.cancel()


switchboard = one_per_loop(Switchboard)
