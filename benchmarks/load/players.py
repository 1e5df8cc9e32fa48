"""Tables of players who hit below 17, and what they measure."""

import asyncio
import re
import time
from dataclasses import dataclass, field
from random import Random
from typing import Any

import orjson

from benchmarks.load.client import Client

CONNECTING_AT_ONCE = 40
_HEAD = re.compile(rb'\{"type":"\w+","seq":(\d+),"now":\d+,"status":"\w+","deadline":(\w+)')


@dataclass
class Tally:
    """Seconds: from a move to the last socket's update, and from a deadline to its update."""

    latencies: list[float] = field(default_factory=list)
    lateness: list[float] = field(default_factory=list)
    timeouts: int = 0
    refusals: int = 0


@dataclass
class Crowd:
    every: float = 0  # seconds between one table's moves; 0 for as fast as they are answered
    dozing: float = 0  # the share of decisions that are left to the clock
    daring: float = 0  # the largest share of the way from the least bet to the most
    tally: Tally = field(default_factory=Tally)
    games: list["Game"] = field(default_factory=list)
    clients: list[Client] = field(default_factory=list)
    dice: Random = field(default_factory=lambda: Random(1))
    playing: bool = False

    async def connect(self, tables: list[dict[str, Any]], ports: list[int], watchers: int) -> None:
        """Neighbours go to different ports, so that in a cluster every table is split."""
        loop, gate = asyncio.get_running_loop(), asyncio.Semaphore(CONNECTING_AT_ONCE)

        async def join(client: Client, port: int) -> None:
            async with gate:
                await loop.create_connection(lambda: client, "127.0.0.1", port)
                await client.greeted

        for table in tables:
            game, path = Game(self, len(table["sessions"])), f"/ws/tables/{table['code']}/"
            self.games.append(game)
            self.clients += [Client(path, session, game.hear) for session in table["sessions"]]
            self.clients += [Client(path, "", lambda *_: None) for _ in range(watchers)]
        await asyncio.gather(
            *(join(one, ports[index % len(ports)]) for index, one in enumerate(self.clients))
        )

    async def start(self) -> None:
        """Returns once every table has made a move."""
        self.playing = True
        for game in self.games:
            game.plan()
        async with asyncio.timeout(120):
            while not all(game.moves for game in self.games):
                await asyncio.sleep(0.1)

    def fresh_tally(self) -> Tally:
        self.tally = Tally()
        return self.tally

    def leave(self) -> None:
        self.playing = False
        for client in self.clients:
            if hasattr(client, "transport"):
                client.transport.abort()


class Game:
    def __init__(self, crowd: Crowd, players: int) -> None:
        self.crowd, self.players = crowd, players
        self.moves = 0
        self._phase = crowd.dice.random() * crowd.every
        self._seq = 0
        self._deadline = 0.0
        self._turn: tuple[Client, int, bytes] | None = None
        self._dozed = False
        self._sent: dict[int, float] = {}  # by the sequence number that will answer the move
        self._heard: dict[int, int] = {}

    def hear(self, client: Client, text: bytes) -> None:
        tally, head = self.crowd.tally, _HEAD.match(text)
        if head is None:
            tally.refusals += 1
            return
        seq = int(head[1])
        if seq > self._seq:
            if seq not in self._sent and self._deadline and self.moves:  # The server's own step.
                tally.lateness.append(time.time() - self._deadline)
                tally.timeouts += self._dozed
            self._seq, self._dozed = seq, False
            self._deadline = int(head[2]) / 1000 if head[2].isdigit() else 0
        if seq in self._sent:
            self._heard[seq] = self._heard.get(seq, 0) + 1
            if self._heard[seq] == self.players:
                tally.latencies.append(time.perf_counter() - self._sent.pop(seq))
                del self._heard[seq]
                self.moves += 1
        if b'"options":{}' not in text:  # Only the player whose turn it is needs to parse it.
            self._turn = (client, seq, _choose(orjson.loads(text), self.crowd))
            self.plan()

    def plan(self) -> None:
        crowd = self.crowd
        if not (crowd.playing and self._turn):
            return
        if not crowd.every:
            self._move()
        elif self.moves and crowd.dice.random() < crowd.dozing:
            self._dozed = True
        else:
            wait = (self._phase - time.monotonic()) % crowd.every
            asyncio.get_running_loop().call_later(max(wait, 0.002), self._move)

    def _move(self) -> None:
        if self.crowd.playing and self._turn:
            (client, seq, move), self._turn = self._turn, None
            self._sent[self._seq + 1] = time.perf_counter()
            self._phase = time.monotonic() - 0.002 if self.crowd.every else 0
            client.send(b'{"type":"move","seq":%d,"move":"%b"}' % (seq, move))


def _choose(message: dict[str, Any], crowd: Crowd) -> bytes:
    you, table = message["you"], message["table"]
    options = you["options"]
    if "bet" in options:
        least, most = options["bet"]["min"], options["bet"]["max"]
        share = crowd.dice.uniform(0, crowd.daring) if crowd.daring else 0
        return b"bet %d" % (least + share * (most - least))
    if "decline" in options:
        return b"decline"
    hand = table["seats"][you["seat"] - 1]["box"]["hands"][table["turn"]["hand"]]
    return b"hit" if hand["total"] < 17 else b"stand"
