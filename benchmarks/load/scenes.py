"""Each function sets up a site, puts one kind of load on it, and returns its figures."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import Any

from benchmarks.load.players import Crowd, Tally
from benchmarks.load.sites import REAL_SITES, Site, site

Figures = dict[str, Any]

SEATS = 7
WARM_UP_SECONDS = 2
BUYING_PROCESSES = 2


def milliseconds(samples: list[float], share: float) -> float | None:
    rank = min(len(samples) - 1, int(len(samples) * share))
    return round(1000 * sorted(samples)[rank], 1) if samples else None


def latency(tally: Tally) -> Figures:
    shares = {"p50_ms": 0.5, "p99_ms": 0.99, "worst_ms": 1}
    figures = {name: milliseconds(tally.latencies, share) for name, share in shares.items()}
    return {"moves": len(tally.latencies), **figures, "refusals": tally.refusals}


@asynccontextmanager
async def playing(
    setup: str, crowd: Crowd, tables: int, *, clock: int = 15, watchers: int = 0
) -> AsyncIterator[tuple[Site, int]]:
    """A site with its games under way, and its memory before anybody came."""
    with site(setup) as running:
        made = [{"code": number, "sessions": [""] * SEATS} for number in range(tables)]
        if setup != "bare":
            made = await running.ask("tables", tables, clock)
        running.start()
        idle = running.kilobytes()
        try:
            await crowd.connect(made, running.ports, watchers)
            if setup in REAL_SITES:
                await running.ask("resume")
            await crowd.start()
            await asyncio.sleep(WARM_UP_SECONDS)
            yield running, idle
            if lost := sum(client.lost for client in crowd.clients):
                raise RuntimeError(f"The {setup} server dropped {lost} sockets.")
        finally:
            crowd.leave()


async def measure(crowd: Crowd, seconds: float) -> tuple[Tally, Figures]:
    tally, started = crowd.fresh_tally(), time.perf_counter()
    await asyncio.sleep(seconds)
    crowd.fresh_tally()
    rate = round(len(tally.latencies) / (time.perf_counter() - started), 1)
    return tally, {"moves_per_second": rate} | latency(tally)


async def saturation(setup: str, tables: int, seconds: float) -> Figures:
    crowd = Crowd()
    async with playing(setup, crowd, tables, clock=120) as (running, _):
        before = running.cpu_seconds()
        tally, figures = await measure(crowd, seconds)
        after = running.cpu_seconds()
    if before and after and tally.latencies:
        figures["web_cpu_us_per_move"] = round(1e6 * (after - before) / len(tally.latencies))
    return figures


async def steady(setup: str, tables: int, seconds: float) -> Figures:
    crowd = Crowd(every=2, dozing=0.01)
    async with playing(setup, crowd, tables, clock=4) as (running, idle):
        tally, figures = await measure(crowd, seconds)
        loaded = running.kilobytes()
    return {"tables": tables, **figures} | {
        "clocks": len(tally.lateness),
        "timeouts": tally.timeouts,
        "latest_clock_ms": milliseconds(tally.lateness, 1),
        "kb_per_player": round((loaded - idle) / (tables * SEATS), 1),
        "idle_mb": idle // 1024,
        "loaded_mb": loaded // 1024,
    }


async def spectators(setup: str, watchers: int, seconds: float) -> Figures:
    crowd = Crowd(every=0.2)
    async with playing(setup, crowd, 1, watchers=watchers):
        return {"spectators": watchers} | (await measure(crowd, seconds))[1]


async def _buy(port: int, path: str, sessions: Iterator[str]) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    token = "a" * 32
    for session in sessions:
        writer.write(
            f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nX-CSRFToken: {token}\r\n"
            f"Cookie: sessionid={session}; csrftoken={token}\r\nContent-Length: 0\r\n\r\n".encode()
        )
        head = await reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 302"):
            raise RuntimeError(f"An entry was answered with {head.splitlines()[0]!r}.")
    writer.close()


async def _press_the_button(running: Site, sale: dict[str, Any], connections: int) -> float:
    running.start()
    ports, sessions = running.ports, iter(sale["sessions"])
    started = time.perf_counter()
    await asyncio.gather(
        *(_buy(ports[n % len(ports)], sale["path"], sessions) for n in range(connections))
    )
    return time.perf_counter() - started


async def entries(capacity: int, *, through_pages: bool, connections: int = 6) -> Figures:
    """There are a tenth more buyers than seats."""
    with site("cluster") as running:
        sale = await running.ask("on_sale", capacity, capacity + capacity // 10)
        if through_pages:
            seconds = await _press_the_button(running, sale, connections)
        else:
            seconds = await running.ask("rush", sale["event"], BUYING_PROCESSES)
        sold = await running.ask("sold", sale["event"])
    if set(sold.values()) != {capacity}:
        raise RuntimeError(f"An event with {capacity} seats ended with {sold}.")
    rate = round(sold["entered"] / seconds, 1)
    return {"per_second": rate, "capacity": capacity, "buyers": len(sale["sessions"]), **sold}
