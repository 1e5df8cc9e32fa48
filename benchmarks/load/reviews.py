"""Move latency with no review running, with reviews running all the time, and with none again."""

import asyncio
import json
import time
from collections.abc import Iterator
from typing import Any

from benchmarks.load.players import Crowd
from benchmarks.load.scenes import Figures, measure, playing

# More than one, so that the next review is always waiting.
ASKERS = 3
POLL_SECONDS = 1
_TOKEN = "a" * 32


async def _request(port: int, method: str, path: str, session: str) -> Any:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(
        f"{method} {path} HTTP/1.0\r\nHost: 127.0.0.1\r\nX-CSRFToken: {_TOKEN}\r\n"
        f"Cookie: sessionid={session}; csrftoken={_TOKEN}\r\nContent-Length: 0\r\n\r\n".encode()
    )
    body = (await reader.read()).partition(b"\r\n\r\n")[2]
    writer.close()
    return json.loads(body)


class Askers:
    """Each asks for one review after another, and follows it as the page does."""

    def __init__(self, port: int, seats: Iterator[list[str]]) -> None:
        self._port, self._seats = port, seats
        self.running = asyncio.Event()
        self.stopping = False
        self.ended_at: list[float] = []

    async def ask(self) -> None:
        while not self.stopping:
            if (seat := next(self._seats, None)) is None:
                raise RuntimeError("There are too few finished tables to keep reviews running.")
            state = await _request(self._port, "POST", *seat)
            while state["status"] != "done":
                if state["status"] not in ("waiting", "running"):
                    raise RuntimeError(f"A review ended with {state}.")
                if state["status"] == "running":
                    self.running.set()
                await asyncio.sleep(POLL_SECONDS)
                state = await _request(self._port, "GET", *seat)
            self.running.set()
            self.ended_at.append(time.perf_counter())


async def reviews(setup: str, tables: int, seconds: float, hands: int) -> Figures:
    crowd = Crowd(every=1)
    async with playing(setup, crowd, tables, clock=120) as (running, _):
        askers = Askers(running.ports[0], iter(await running.ask("finished_seats", 10, hands)))
        _, before = await measure(crowd, seconds)
        async with asyncio.timeout(600), asyncio.TaskGroup() as group:
            for _ in range(ASKERS):
                group.create_task(askers.ask())
            await askers.running.wait()
            started = time.perf_counter()
            _, during = await measure(crowd, seconds)
            askers.stopping = True
        _, after = await measure(crowd, seconds)
    each = round((askers.ended_at[-1] - started) / len(askers.ended_at), 1)
    made = {"tables": tables, "reviews": len(askers.ended_at), "hands": hands, "seconds_each": each}
    return {"before": before, "with_reviews": during, "after": after, "load": made}
