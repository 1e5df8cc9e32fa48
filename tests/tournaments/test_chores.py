"""A large event's steps go in batches. Here a batch is 8 players, so 24 make a large event."""

from contextlib import contextmanager, suppress
from itertools import count

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from accounts import standing
from accounts.bots import bot_users
from benchmarks import staging
from bracket.models import Arrivals, Berth, Draw, Entrant, Match, Round, Winners
from bracket.rounds.field import of_round
from core import bulk, entropy
from core.errors import NotAllowedError
from tables import opening
from tables.models import Seat, Table
from tests.support.desk import desk_url, member
from tests.support.events import (
    audit_problems,
    enter_all,
    funded_users,
    go_to,
    make_event,
    pool_balance,
)
from tests.tournaments.spectating.support import staged
from tournaments.entries import entering
from tournaments.events import terms
from tournaments.models import Event, Letter
from tournaments.money import add_ons, payments
from tournaments.running import chores, lifecycle
from tournaments.running.locking import changing
from tournaments.running.orders import giving
from wallet import ledger, play_money

pytestmark = pytest.mark.django_db

EACH = "each"


class CrashError(Exception):
    pass


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(bulk, "BATCH", 8)


@pytest.fixture
def director(clock):
    return member("Director")


@contextmanager
def before_batch(number, happen):
    """It happens while the worker holds no lock, with this batch (or each) ready to store."""
    numbers = count(1)

    def locked(event_id):
        if number in (next(numbers), EACH):
            happen()
        return changing(event_id)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chores, "changing", locked)
        yield


def crash():
    raise CrashError


def advance(event, clock, *, dying_at=None):
    with before_batch(dying_at, crash), suppress(CrashError):
        go_to(event, clock, max(clock.now, Event.objects.get().due_at or clock.now))
    event.refresh_from_db()


def order(event, director, name, **aim):
    giving.give(name, event.pk, director, {"reason": "Because", "minutes": 5}, **aim)
    event.refresh_from_db()


def half_seated(clock, **settings):
    """Two of its four tables are stored, and the worker has died."""
    event = staged(clock, 24, 1, format="cruise", **settings)
    advance(event, clock, dying_at=4)
    assert (Match.objects.count(), Round.objects.first().status) == (2, "seating")
    return event


def still_to_seat(event):
    return event.entries.filter(entrant__berths=None).select_related("user")


def outcome(event):
    berths = ("round__number", "match__number", "entrant__number", "route", "place", "goes")
    return [
        sorted(Berth.objects.values_list(*berths, "came_from__place")),
        list(Table.objects.order_by("pk").values_list("seed", "title")),
        list(Winners.objects.order_by("pk").values_list("rows", flat=True)),
        list(event.entries.order_by("position").values_list("place", "may_win", "prize")),
    ]


@pytest.mark.sqlite  # The lots take in matches' ids, which PostgreSQL does not roll back.
def test_crashes_between_batches_change_nothing(clock, client, monkeypatch):
    players, seen = bot_users(24), set()
    with transaction.atomic(), entropy.seeded(2), monkeypatch.context() as patch:
        patch.setattr(bulk, "BATCH", 500)
        in_one_go = outcome(staged(clock, 24, None, players))
        transaction.set_rollback(True)
    with entropy.seeded(2):
        event, lives = staged(clock, 24, 0, players), count(2)
        while not event.has_ended:
            with before_batch(next(lives) if event.chores else 2, crash), suppress(CrashError):
                advance(event, clock) if event.chores else staging.step(event, clock)
            event.refresh_from_db()
            if event.chores and event.chores[0] not in seen:
                seen.add(event.chores[0])
                for path in ("", "bracket/", "standings/"):
                    with entropy.seeded(3):  # A page's unsaved rounds would use up the seeds.
                        assert client.get(f"/events/{event.slug}/{path}").status_code == 200
    assert seen >= {"field", "draw", "seating", "payout"}
    assert outcome(event) == in_one_go
    assert pool_balance(event) == 0


def test_a_second_worker_waits_for_the_lease_and_then_shuts_out_the_first(clock):
    event, stored = staged(clock, 24, 1, format="cruise"), []

    def second_worker():
        for seconds in (chores.LEASE_SECONDS - 1, 1):
            clock.advance(seconds)
            lifecycle.advance(event.pk)
            stored.append(Match.objects.count())

    with before_batch(3, second_worker):
        go_to(event, clock, event.starts_at)
    assert (stored, Seat.objects.count(), event.chores) == ([1, 4], 24, [])


def test_a_worker_that_always_outlasts_its_lease_still_finishes(clock):
    event, rivals = staged(clock, 24, 1, format="cruise"), []

    def second_worker_begins():
        assert len(rivals) < 20, "The chores go back and forth."
        clock.advance(chores.LEASE_SECONDS)
        with changing(event.pk) as rival:
            assert chores.take(rival)
        rivals.append(rival)

    with before_batch(EACH, second_worker_begins):
        go_to(event, clock, event.starts_at)
    assert (Match.objects.count(), event.chores) == (4, [])
    for rival in rivals:
        chores.work_through(rival)
    assert (Match.objects.count(), Seat.objects.count(), audit_problems()) == (4, 24, [])


def test_a_worker_that_wakes_shuts_out_the_one_that_began_meanwhile(clock):
    sleeper = half_seated(clock)
    clock.advance(chores.LEASE_SECONDS)
    with changing(sleeper.pk) as rival:
        assert chores.take(rival)
    with before_batch(1, lambda: chores.work_through(sleeper)):
        chores.work_through(rival)
    assert (Match.objects.count(), Seat.objects.count(), audit_problems()) == (4, 24, [])


def test_a_table_gathers_from_when_its_own_batch_is_stored(clock):
    event = half_seated(clock)
    advance(event, clock)
    waits = [(one.starts_by - event.starts_at).seconds for one in Table.objects.order_by("pk")]
    first = opening.MOST_GATHERING_SECONDS
    assert waits == [first] * 2 + [first + chores.LEASE_SECONDS] * 2


def test_pages_tell_of_a_seating_that_is_under_way_and_keep_its_seed(clock, client, director):
    event = half_seated(clock)
    root, seed = f"/events/{event.slug}/", event.bracket.seed
    assert "The players are being seated." in client.get(f"{root}bracket/").text
    assert seed not in client.get(f"{root}rounds/1/proof.json").text
    client.force_login(still_to_seat(event).first().user)
    assert "is being seated" in client.get(root).text
    client.force_login(director)
    assert "The players are being seated" in client.get(desk_url("control", event)).text
    assert audit_problems() == []
    advance(event, clock)
    assert seed in client.get(f"{root}rounds/1/proof.json").text


def test_a_pause_lets_the_seating_finish_with_every_table_stopped(clock, director):
    event = half_seated(clock)
    opening.begin_play(Table.objects.first().pk)
    for name, paused in [("pause", True), ("resume", False)]:
        order(event, director, name)
        advance(event, clock)
        assert [table.is_paused for table in Table.objects.all()] == [paused] * 4
    assert list(Table.objects.first().moves.values_list("order", flat=True)) == ["pause", "resume"]
    assert audit_problems() == []


def test_those_still_to_seat_come_as_they_stand_by_their_batch(clock, director):
    event = half_seated(clock)
    cheat, leaver, buyer = still_to_seat(event)[:3]
    order(event, director, "disqualify", entry_id=cheat.pk)
    entering.retire(event.pk, leaver.user)
    play_money.grant(buyer.user, 5_00, "for the add-on")
    add_ons.buy(event.pk, buyer.user, 1)
    entering.set_value(event.pk, buyer.user, "late")
    with pytest.raises(NotAllowedError, match="not on offer"):
        add_ons.buy(event.pk, Seat.objects.first().user, 1)
    advance(event, clock)
    outs = dict(Berth.objects.exclude(out="").values_list("entrant", "out"))
    assert outs == {cheat.entrant_id: "disqualified", leaver.entrant_id: "no_show"}
    assert Seat.objects.values_list("chips", "value").get(user=buyer.user) == (600, "late")
    assert (Seat.objects.count(), audit_problems()) == (22, [])


def test_a_disqualification_spoils_lots_that_are_not_stored_yet(clock, director):
    event = staged(clock, 24, 3, format="cruise")
    cheat = Berth.objects.filter(goes="on").first().entrant
    field = len(of_round(Round.objects.get(number=2)))
    with before_batch(1, lambda: order(event, director, "disqualify", entry_id=cheat.entry.pk)):
        go_to(event, clock, event.due_at)
    seated = Berth.objects.filter(round__number=2, out="")
    assert (seated.count(), seated.filter(entrant=cheat).exists()) == (field, False)


@pytest.mark.parametrize("name", ["pause", "delay"])
def test_a_draw_that_is_put_off_at_the_last_moment_is_not_held(clock, director, name):
    event = staged(clock, 24, 3)
    with before_batch(1, lambda: order(event, director, name)):
        go_to(event, clock, event.due_at)
    assert (event.chores, Winners.objects.count()) == ([], 0)


@pytest.mark.parametrize(("steps", "told"), [(1, "being seated"), (3, "draw is being held")])
def test_a_value_that_is_too_late_for_the_lots_is_refused(clock, steps, told):
    def give_a_value():
        with pytest.raises(NotAllowedError, match=told):
            entering.set_value(event.pk, event.entries.first().user, "late")
        crash()

    event = staged(clock, 24, steps)
    with before_batch(1, give_a_value), pytest.raises(CrashError):
        go_to(event, clock, event.due_at)


def test_a_refusal_while_the_field_is_numbered_leaves_no_gap(clock, director):
    event = staged(clock, 24, format="cruise")
    advance(event, clock, dying_at=3)
    assert event.bracket.entrants.count() == 16
    order(event, director, "refuse", entry_id=event.entries.get(position=3).pk)
    advance(event, clock)
    numbered = event.bracket.entrants.order_by("entry__position").values_list("number", flat=True)
    assert (list(numbered), Round.objects.first().players) == (list(range(1, 24)), 23)


def test_M6_a_cancellation_stops_the_seating_and_refunds_in_batches(clock, director):
    event, users = make_event(), funded_users(13)
    enter_all(event, users)
    add_ons.buy(event.pk, users[0], 1)
    go_to(event, clock, terms.closes_at(event))
    advance(event, clock, dying_at=3)
    order(event, director, "cancel")
    left = []
    while event.due_at:
        assert audit_problems() == []
        with pytest.raises(NotAllowedError, match="You are in"):
            standing.close(users[-1])
        advance(event, clock, dying_at=2 if len(left) < 8 else None)
        left.append(payments.unrefunded(event).count())
    assert sorted(set(left)) == [0, 5, 13]
    assert list(Table.objects.values_list("status", flat=True)) == ["abandoned"]
    assert {ledger.wallet_balance(user) for user in users} == {play_money.STARTING_BALANCE}
    assert (Letter.objects.filter(kind="cancelled").count(), audit_problems()) == (13, [])


def test_M6_a_share_is_previewed_with_no_write_and_cannot_be_disturbed(clock, client, director):
    event = staged(clock, 48, 4, format="cruise", guarantee=2400_00)
    opening.begin_play(*Table.objects.filter(finished_at=None).values_list("pk", flat=True))
    playing = set(Berth.objects.filter(round__number=2).values_list("entrant", flat=True))
    with CaptureQueriesContext(connection) as queries:
        preview = giving.prepare("share", giving.target(event, director))
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert "2,400.00" in preview.effect[1]
    order(event, director, "share", seen=preview.fingerprint)
    paid = event.entries.filter(prize__gt=0)
    with before_batch(EACH, lambda: paid.exists() and crash()), pytest.raises(CrashError):
        lifecycle.advance(event.pk)
    assert (event.status, pool_balance(event) > 0) == ("running", True)
    assert "The prizes are being paid." in client.get(f"/events/{event.slug}/bracket/").text
    client.force_login(director)
    room = client.get(desk_url("control", event)).text
    assert ("The prizes are being paid" in room, "Cancel and refund" in room) == (True, False)
    for name in ("cancel", "share", "pause"):
        with pytest.raises(NotAllowedError, match="The prizes are being paid"):
            order(event, director, name)
    advance(event, clock)
    prizes = dict(event.entries.filter(place=1).values_list("entrant", "prize"))
    assert prizes == dict.fromkeys(playing, 2400_00 // len(playing))
    assert (event.status, pool_balance(event)) == ("finished", 0)


def statements(queries):
    return [query["sql"] for query in queries if "SAVEPOINT" not in query["sql"]]


def test_no_batch_grows_with_the_field(clock, monkeypatch):
    """The most statements, and the most rows written, in one transaction of a whole event."""
    monkeypatch.setattr(bulk, "BATCH", 14)

    def most(entrants):
        tallies = []

        @contextmanager
        def counted(event_id):
            def note(execute, sql, *rest):
                result = execute(sql, *rest)
                rows.append(0 if sql.startswith("SELECT") else max(0, rest[-1]["cursor"].rowcount))
                return result

            tallies.append(rows := [])
            with connection.execute_wrapper(note), changing(event_id) as event:
                yield event

        with monkeypatch.context() as patch:
            for module in (chores, lifecycle, lifecycle.rounds):
                patch.setattr(module, "changing", counted)
            staged(clock, entrants, None, format="elimination", shares=[10_000])
        return max(map(len, tallies)), max(map(sum, tallies))

    small, large = most(42), most(168)
    assert large <= small
    assert large[1] <= 3 * bulk.BATCH


def test_a_result_is_taken_in_with_a_few_statements_and_no_long_list(clock):
    event = staged(clock, 24, 2, format="cruise")
    table = Table.objects.first()
    for place, seat in enumerate(table.seats.all(), start=1):
        Seat.objects.filter(pk=seat.pk).update(number=place, place=place, came=True)
    Table.objects.filter(pk=table.pk).update(status="finished")
    with CaptureQueriesContext(connection) as queries:
        lifecycle.advance(event.pk)
    everything = [query["sql"] for query in queries]
    begin = next(index for index, sql in enumerate(everything) if sql.startswith("SAVEPOINT"))
    assert Berth.objects.filter(match__table=table, place__isnull=False).count() == 6
    assert (len(statements(queries[:begin])), len(statements(queries[begin:]))) == (6, 7)
    assert not any(Arrivals._meta.db_table in sql for sql in everything)


def test_no_row_that_is_joined_to_holds_a_list_that_grows_with_the_field(clock):
    staged(clock, 70, 5)
    for model in (Round, Match, Berth, Entrant, Draw):
        for row in model.objects.values():
            assert all(len(value) <= 2 for value in row.values() if isinstance(value, list))
