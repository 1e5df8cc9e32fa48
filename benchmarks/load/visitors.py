"""Visitors who do what the site's scripts make a browser do.

tests/journeys/test_benchmark_visitor.py holds them to what Chromium asks for.
"""

import asyncio
import html
import math
import re
import time
from collections import defaultdict
from collections.abc import Coroutine
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode

import orjson

from benchmarks.load.client import Client
from benchmarks.load.players import Crowd, Game
from benchmarks.load.web import Traffic, Web

# These follow static/js/live/page.js, table/connection.js and table/ending.js.
BUSY_SECONDS = (5, 10, 20)
RETRY_SECONDS = 2
QUIET_SECONDS = {"deciding": 1.5, "player": 4}
LEAVE_AFTER_SECONDS = 1

_LIVE = re.compile(r'data-live="([^"]+)"')
_SOCKET = re.compile(r'data-socket="([^"]*)"')
_GO = re.compile(r'data-go="([^"]+)"')
_HIDDEN = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]*)"')
_RESULT = re.compile("You won!|You finished")


@dataclass
class Venue:
    """What all the visitors have in common."""

    traffic: Traffic = field(default_factory=Traffic)
    crowd: Crowd = field(default_factory=Crowd)
    games: dict[str, Game] = field(default_factory=dict)
    at_tables: set["Visitor"] = field(default_factory=set)
    told_their_result: set["Visitor"] = field(default_factory=set)
    awaited: bytes = b"\0"  # a text that is on its way to the public's pages
    reached: dict["Visitor", float] = field(default_factory=dict)
    mishaps: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))
    failures: list[BaseException] = field(default_factory=list)

    async def keep_pinging(self) -> None:
        while True:
            for visitor in list(self.at_tables):
                visitor.ping_if_quiet()
            await asyncio.sleep(0.25)


def _first(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return html.unescape(found[1]) if found else ""


class Visitor:
    def __init__(self, venue: Venue, port: int, number: int, session: str = "") -> None:
        self.venue, self.web = venue, Web(venue.traffic, port, number, session)
        self.path = self._home = self._live = self._query = self._destination = ""
        self._hidden: dict[str, str] = {}
        self._socket: Client | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._refresh_at = math.inf
        self._greeted = self._deciding = self._ended = False
        self._heard_at, self._failures = 0.0, 0

    async def open(self, path: str, form: dict[str, str] | None = None) -> None:
        self.leave_page()
        while (reply := await self.web.ask(path, form)).status in (302, 503):
            if reply.status == 302:
                path, form = reply.location, None
            else:
                await asyncio.sleep(BUSY_SECONDS[0])
        if reply.status != 200:
            raise RuntimeError(f"{path} was answered with {reply.status}.")
        self.path, text = path, reply.text
        self._read(text)
        await self.web.fetch_files_of(text)
        if path.startswith("/tables/"):
            self._greeted = self._deciding = self._ended = False
        else:
            self._home = path
        if self._live or path.startswith("/tables/"):
            await self._connect()

    async def submit(self, path: str = "", **fields: str) -> None:
        await self.open(path or self.path, self._hidden | fields)

    def _read(self, text: str) -> None:
        self._live, self._query = _first(_LIVE, text), _first(_SOCKET, text)
        self._destination = _first(_GO, text)
        self._hidden = {name: html.unescape(value) for name, value in _HIDDEN.findall(text)}
        if _RESULT.search(text):
            self.venue.told_their_result.add(self)

    def leave_page(self) -> None:
        self.venue.at_tables.discard(self)
        self._refresh_at = math.inf
        for task in self._tasks - {asyncio.current_task()}:
            task.cancel()
        if self._socket:
            self._socket.close()
            self._socket = None

    def _later(self, seconds: float, work: Coroutine[Any, Any, None]) -> None:
        async def run() -> None:
            await asyncio.sleep(seconds)
            await work

        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            work.close()
            if not task.cancelled() and (error := task.exception()):
                self.venue.failures.append(error)

        task = asyncio.create_task(run())
        self._tasks.add(task)
        task.add_done_callback(finished)

    async def _connect(self) -> None:
        if self.path.startswith("/tables/"):
            address, hear = f"/ws{self.path}", self._hear_table
        else:
            query = dict(parse_qsl(self._query or "address=", keep_blank_values=True))
            query |= {"address": self.path} if "address" in query else {}
            address, hear = f"/ws/pages/{self._live}/?{urlencode(query)}", self._hear_page
        session = self.web.cookies.get("sessionid", "")
        self._socket = socket = Client(address, session, hear, self.venue.traffic.host)
        socket.when_lost = self._reconnect
        loop = asyncio.get_running_loop()
        await loop.create_connection(
            lambda: socket, "127.0.0.1", self.web.port, local_addr=(self.web.address, 0)
        )
        await socket.greeted

    def _reconnect(self) -> None:
        self.venue.mishaps["dropped sockets"] += 1
        self._later(RETRY_SECONDS, self._connect())

    def _hear_page(self, socket: Client, text: bytes) -> None:
        if text.startswith(b'{"type":"parts"'):
            if self.venue.awaited in text:
                self.venue.reached.setdefault(self, time.perf_counter())
        elif not text.startswith(b'{"type":"time"'):
            message = orjson.loads(text)
            if message["type"] == "go":
                self._later(0, self.open(message["to"]))
            elif message["type"] == "changed":
                self._refresh_in(message["within"] / 1000 * self.venue.crowd.dice.random())
            else:
                self.venue.mishaps[message["code"]] += 1

    def _refresh_in(self, seconds: float) -> None:
        if (at := time.monotonic() + seconds) < self._refresh_at:
            self._refresh_at = at
            self._later(seconds, self._refresh(at))

    async def _refresh(self, planned_for: float) -> None:
        if planned_for != self._refresh_at:
            return  # A sooner one took its place.
        self._refresh_at = math.inf
        reply = await self.web.ask(self.path, None, "X-Live-Refresh: 1\r\n")
        before = self._destination
        if reply.status != 200:
            self._failures += 1
            wait = BUSY_SECONDS[: self._failures][-1]
            self._refresh_in(wait * (1 + self.venue.crowd.dice.random()))
            return
        self._failures = 0
        self._read(text := reply.text)
        await self.web.fetch_files_of(text)
        if self._destination and self._destination != before:
            await self.open(self._destination)

    def _hear_table(self, socket: Client, text: bytes) -> None:
        self._heard_at = time.monotonic()
        if text.startswith((b'{"type":"update"', b'{"type":"snapshot"')):
            self._play(socket, text)
        elif text.startswith(b'{"type":"refused"'):
            self.venue.mishaps[orjson.loads(text)["code"]] += 1
        elif text.startswith(b'{"type":"waiting"') and not self._greeted:
            value = self.web.address.encode()
            socket.send(b'{"type":"ready","value":"%b","replace":false}' % value)
        if not self._greeted:
            self._greeted = True
            self.venue.at_tables.add(self)
            socket.send(b'{"type":"chat_log"}')

    def _play(self, socket: Client, text: bytes) -> None:
        games = self.venue.games
        if self.path not in games:
            games[self.path] = Game(self.venue.crowd, len(orjson.loads(text)["players"]))
        self._deciding = b'"options":{}' not in text
        games[self.path].hear(socket, text)
        if b'"status":"finished"' in text[:100] and not self._ended:
            self._ended = True
            socket.send(b'{"type":"chat_log"}')
            self._later(LEAVE_AFTER_SECONDS, self.open(self._home))

    def ping_if_quiet(self) -> None:
        quiet = QUIET_SECONDS["deciding" if self._deciding else "player"]
        if self._socket and time.monotonic() - self._heard_at > quiet:
            self._heard_at = math.inf  # until the answer
            self._socket.send(b'{"type":"ping"}')

    async def sign_in_and_enter(self, event: str, email: str, password: str) -> None:
        await self.open(event)
        await self.open(f"/accounts/login/?next={event}")
        await self.submit("/accounts/login/", login=email, password=password)
        await self.submit(f"{event}enter/", value=self.web.address)
