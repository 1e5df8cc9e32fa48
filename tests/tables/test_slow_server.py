"""A player never pays for the server's trouble."""

import asyncio
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from core import clock as site_clock
from core.realtime import batches, credentials, lag
from tables import access, chat, journal, opening, presence, sweep
from tables.sockets import roster
from tests.support.browser import session_cookie
from tests.support.people import make_user
from tests.support.tables import begin, make_table
from tests.support.waiting import wait_for


@pytest.fixture
def out_of_time(game, monkeypatch):
    """Ada's deadline passes, and neither a timer nor the sweep has acted yet."""
    monkeypatch.setattr("tables.sweep.play_what_is_due", lambda *_, **options: None)
    monkeypatch.setattr(presence, "SILENCE_SECONDS", 10**6)

    def pass_the_deadline():
        ahead = [timezone.now, lambda: timezone.now() + timedelta(seconds=60)]
        monkeypatch.setattr(site_clock, "_sources", ahead)

    return pass_the_deadline


def orders(table):
    return list(table.moves.order_by("seq").values_list("order", flat=True))


def test_H12_a_move_after_the_deadline_is_refused_and_the_timeout_stored(
    game, out_of_time, monkeypatch
):
    table, ada, _ = game
    monkeypatch.setattr(lag.Lag, "slow_at", 0)
    monkeypatch.setattr(presence, "everywhere", lambda *_: presence.Attendance())
    out_of_time()
    ada.move("bet 600")
    assert ada.next("refused")["code"] == "too_late"
    assert orders(table)[-1] == "move 1 timeout"


def test_a_move_that_the_server_held_up_counts(game, out_of_time, monkeypatch):
    table, ada, _ = game
    out_of_time()
    monkeypatch.setattr(lag.Lag, "slow_at", site_clock.milliseconds())
    ada.move("bet 600")
    ada.until(lambda message: any(one["kind"] == "bet" for one in message.get("events", ())))
    assert orders(table)[-2:] == ["restart", "move 1 bet 600"]


def test_while_nothing_can_be_stored_nobody_is_told_that_their_time_ran_out(
    game, out_of_time, monkeypatch
):
    def full(runs):
        raise OperationalError("database or disk is full")

    table, ada, _ = game
    with monkeypatch.context() as patch:
        patch.setattr(journal, "write", full)
        out_of_time()
        for _ in range(2):
            ada.move("bet 600")
            assert ada.next("refused")["code"] == "unavailable"
    ada.move("bet 600")
    wait_for(lambda: "move 1 bet 600" in orders(table), "the move")
    assert "move 1 timeout" not in orders(table)


def test_a_table_does_not_begin_without_somebody_whom_the_server_may_be_keeping(db, clock):
    make_table([make_user("Ada"), make_user("Ben")])
    presence.beat(1, presence.Report([]))
    slow_at = site_clock.milliseconds() + 55_000
    for seconds, begins in ((61, False), (13, False), (2, True)):
        clock.advance(seconds)
        presence.beat(1, presence.Report([], slow_at=slow_at))
        assert opening.ready_to_begin().exists() is begins


def test_T10_the_sweep_deals_nobody_out_before_a_heartbeat_has_counted_the_seats(db, clock):
    presence.beat(1, presence.Report([]))
    clock.advance(30)
    presence.beat(1, presence.Report([]))
    table = begin(make_table([make_user("Ada"), make_user("Ben")]))
    clock.advance(3)
    presence.beat(1, presence.Report([], heard_until=site_clock.milliseconds(table.deadline) - 1))
    sweep.sweep()
    assert orders(table) == []
    presence.beat(1, presence.Report(list(table.seats.values_list("pk", flat=True))))
    sweep.sweep()
    assert orders(table) == ["hand"]


def test_a_stalled_loop_counts_as_slow_before_its_own_tick_has_run(clock, monkeypatch):
    async def stall():
        meter = lag.Lag()
        before = (meter.slow_at, meter.milliseconds)
        watch.now = lag.TICK_SECONDS + 0.4
        brief = (meter.slow_at, meter.milliseconds)
        watch.now = 5
        return before, brief, (meter.slow_at, meter.milliseconds)

    watch = SimpleNamespace(now=0, monotonic=lambda: watch.now)
    monkeypatch.setattr(lag, "time", watch)
    assert asyncio.run(stall()) == ((0, 0), (0, 400), (site_clock.milliseconds(), 1000))


def test_a_batch_counts_as_slow_while_the_database_still_holds_it_up(clock, monkeypatch):
    async def held_up(work, questions):
        watch.now = 5
        lag.lag()._tick_at = 5  # The loop itself is on time.
        return [(lag.lag().slow_at, lag.lag().milliseconds)]

    async def ask():
        lag.lag()
        return await batches.Batches(SimpleNamespace(run=held_up), list, gather=0).ask("move")

    watch = SimpleNamespace(now=0, monotonic=lambda: watch.now)
    for module in (lag, batches):
        monkeypatch.setattr(module, "time", watch)
    assert asyncio.run(ask()) == (site_clock.milliseconds(), 1000)


def test_a_crowd_that_arrives_together_takes_no_more_queries_than_one_table(db, settings):
    def cost(tables):
        users = [make_user(f"Player {tables}.{number}") for number in range(2 * tables)]
        made = [make_table(users[at : at + 2]) for at in range(0, len(users), 2)]
        seats = [(made[at // 2], user.pk) for at, user in enumerate(users)]
        offers = [(None, session_cookie(user)["value"]) for user in users]
        with CaptureQueriesContext(connection) as queries:
            assert all(credentials.identify(offers))
            assert all(access.admit([access.Knock(one.code, pk, None) for one, pk in seats]))
            roster.load([roster.Wanted(one.pk, with_game=True) for one in made])
            chat.logs([one.pk for one in made])
            arrivals = [opening.Arrival(one.pk, pk, "mine") for one, pk in seats]
            assert not any(opening.get_all_ready(arrivals))
        return len(queries)

    assert cost(1) == cost(6)
