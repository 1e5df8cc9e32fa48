"""Under overload spectators wait longest and are turned away first."""

import asyncio
import threading

import pytest

from core.realtime.lag import lag
from core.serving import gate, requests
from core.serving.gate import NEWCOMERS, PLAYERS, SPECTATORS, STAFF, TABLES, BusyError
from tests.support.events import make_event
from tests.support.people import make_user


def with_a_blocked_gate(monkeypatch, scene):
    """`scene` gets a gate whose one thread is held until it calls `release`."""
    monkeypatch.setattr(gate, "THREADS", 1)

    async def run():
        the_gate, held, begun = gate.Gate(), threading.Event(), threading.Event()
        blocker = asyncio.create_task(the_gate.run(STAFF, lambda: begun.set() or held.wait()))
        await asyncio.to_thread(begun.wait)
        try:
            return await scene(the_gate, held.set)
        finally:
            held.set()
            await blocker
            await the_gate.stop()

    return asyncio.run(run())


async def queue(the_gate, done, *lanes, **options):
    tasks = [
        asyncio.create_task(the_gate.run(lane, lambda lane=lane: done.append(lane), **options))
        for lane in lanes
    ]
    await asyncio.sleep(0)
    return tasks


def test_the_lanes_take_turns_and_spectators_get_what_is_left(monkeypatch):
    async def scene(the_gate, release):
        tasks = await queue(the_gate, done, SPECTATORS, TABLES, TABLES, TABLES, PLAYERS, STAFF)
        release()
        await asyncio.gather(*tasks)

    done = []
    with_a_blocked_gate(monkeypatch, scene)
    assert done == [TABLES, PLAYERS, STAFF, TABLES, TABLES, SPECTATORS]


def test_no_spectator_is_served_while_a_table_page_waits_for_its_own_lane(monkeypatch):
    async def scene():
        the_gate, held = gate.Gate(), threading.Event()
        the_gate.head_starts = (0,)
        tables = [
            asyncio.create_task(the_gate.run(TABLES, held.wait)) for _ in range(TABLES.threads + 1)
        ]
        (spectator,) = await queue(the_gate, done, SPECTATORS)
        await the_gate.run(STAFF, lambda: done.append(STAFF))
        before = list(done)
        held.set()
        await asyncio.gather(*tables, spectator)
        await the_gate.stop()
        return before

    done = []
    assert asyncio.run(scene()) == [STAFF]
    assert done == [STAFF, SPECTATORS]


def test_a_full_lane_turns_away_only_its_own_and_is_served_again_afterwards(monkeypatch):
    async def scene(the_gate, release):
        waiting = await queue(the_gate, done, *[SPECTATORS] * SPECTATORS.length, PLAYERS)
        with pytest.raises(BusyError):
            await the_gate.run(SPECTATORS, lambda: done.append("too many"))
        release()
        await asyncio.gather(*waiting)
        return await the_gate.run(SPECTATORS, lambda: "served")

    done = []
    assert with_a_blocked_gate(monkeypatch, scene) == "served"
    assert done == [PLAYERS, *[SPECTATORS] * SPECTATORS.length]


class Stopwatch:
    now = 0.0

    def monotonic(self):
        return self.now


@pytest.fixture(autouse=True)
def stopwatch(monkeypatch):
    """The gate's time stands still until it is moved."""
    monkeypatch.setattr(gate, "time", watch := Stopwatch())
    return watch


def test_a_spectator_waits_briefly_and_a_players_wait_counts_as_slowness(monkeypatch, stopwatch):
    async def scene(the_gate, release):
        spectator, player = await queue(the_gate, done, SPECTATORS, PLAYERS)
        monkeypatch.setattr(lag(), "note", noted.append)
        stopwatch.now += SPECTATORS.patience + 1
        with pytest.raises(BusyError):
            await spectator
        release()
        await player

    done, noted = [], []
    with_a_blocked_gate(monkeypatch, scene)
    assert done == [PLAYERS]
    assert SPECTATORS.patience + 1 in noted


def test_nothing_is_done_for_somebody_who_has_left_the_queue(monkeypatch):
    async def scene(the_gate, release):
        left = asyncio.Event()
        staying = await queue(the_gate, done, PLAYERS)
        (leaving,) = await queue(the_gate, done, PLAYERS, gone=left.wait)
        left.set()
        with pytest.raises(BusyError):
            await leaving
        release()
        await asyncio.gather(*staying)

    done = []
    with_a_blocked_gate(monkeypatch, scene)
    assert done == [PLAYERS]


KNOWN, REFRESH = {b"cookie": b"a=b; sessionid=x"}, {b"x-live-refresh": b"1"}


@pytest.mark.parametrize(
    ("method", "path", "headers", "lane"),
    [
        ("GET", "/tables/abc/", KNOWN, TABLES),
        ("GET", "/tables/abc/", {}, SPECTATORS),
        ("GET", "/admin/tournaments/", KNOWN | REFRESH, STAFF),
        ("GET", "/accounts/login/", {}, NEWCOMERS),
        ("POST", "/events/open/enter/", {}, NEWCOMERS),
        ("POST", "/events/open/enter/", KNOWN, PLAYERS),
        ("GET", "/", KNOWN | {b"x-live-refresh": b"no socket"}, PLAYERS),
        ("GET", "/events/open/", KNOWN, PLAYERS),
        ("GET", "/events/open/", KNOWN | REFRESH, SPECTATORS),
        ("GET", "/api/v1/wallet/", {b"authorization": b"Token x"}, PLAYERS),
        ("GET", "/api/v1/tables/", {b"cookie": b"csrftoken=x"}, SPECTATORS),
    ],
)
def test_each_request_has_its_lane(method, path, headers, lane):
    assert requests.lane_of(method, path, headers) == lane


def test_a_busy_site_says_so_and_still_serves_its_players_copies_and_health(site, get, monkeypatch):
    event, ada = make_event(), make_user()
    assert get(event.get_absolute_url()).status_code == 200
    run = gate.Gate.run

    async def full_of_spectators(self, lane, *rest, **options):
        if lane == SPECTATORS:
            raise BusyError
        return await run(self, lane, *rest, **options)

    monkeypatch.setattr(gate.Gate, "run", full_of_spectators)
    monkeypatch.setattr("core.serving.copies.Copies.is_current", lambda *_: False)
    page, data = get("/how-to-play/", Accept="text/html"), get("/api/v1/tables/")
    assert (page.status_code, page.headers["retry-after"]) == (503, "5")
    assert "The site is very busy" in page.text
    assert 'http-equiv="refresh"' in page.text
    assert (data.status_code, "very busy" in data.json()["detail"]) == (503, True)
    assert get(event.get_absolute_url()).status_code == 200
    assert get("/how-to-play/", ada).status_code == 200
    assert "database" in get("/healthz").json()
