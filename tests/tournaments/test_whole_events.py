"""Whole events, through the real tables, tasks and ledger."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from django.db import transaction

from accounts.models import User
from bracket.models import Berth, Draw, Entrant, Holders, Session, Winners
from bracket.rounds import leaving
from core import entropy
from core.errors import NotAllowedError
from tables import control, sweep
from tables.models import Move, Seat, Table
from tests.support.events import (
    audit_problems,
    enter_all,
    enter_bots,
    funded_users,
    make_event,
    play,
    played_event,
    pool_balance,
    round_is,
)
from tournaments.entries import entering
from tournaments.models import Event
from tournaments.running.locking import changing
from wallet import ledger, play_money

pytestmark = pytest.mark.django_db(transaction=True)

# One size of bet and few chips make ties common; six hands let a no-show happen.
TIES = {"hands": 6, "chips": 3_000, "min_bet": 1_000, "max_bet": 1_000}


def berths(event, number=None):
    found = Berth.objects.filter(round__bracket=event.bracket).select_related("entrant", "round")
    return found.filter(round__number=number) if number else found


def disqualify(event, entrant):
    with changing(event.pk):
        leaving.disqualify(Entrant.objects.get(pk=entrant.pk))


def make_mischief(event, dice):
    entrants = list(event.bracket.entrants.order_by("number"))
    if not entrants or dice.random() > 0.25:
        return
    entrant, kind = dice.choice(entrants), dice.randrange(3)
    if kind == 0:
        disqualify(event, entrant)
    elif kind == 1:
        with suppress(NotAllowedError):
            entering.retire(event.pk, entrant.user)
    elif seat := Seat.objects.filter(user=entrant.user, table__status="playing").first():
        control.disqualify(seat.table_id, seat.user_id)  # Gives up their seat.


def check_places(event):
    """B9, worked out afresh from the berths."""
    results = {}
    for entrant in event.bracket.entrants.all():
        own = list(entrant.berths.select_related("round").order_by("round__number"))
        barred = entrant.disqualified or any(one.out == "disqualified" for one in own)
        last = barred or not any(one.came for one in own)
        results[entrant.user_id] = (1, 0) if last else (-own[-1].round.number, own[-1].place)
    for entry in event.entries.all():
        own = results[entry.user_id]
        assert entry.place == 1 + sum(other < own for other in results.values())
        assert not (entry.prize and own == (1, 0))


def check_ending(event, entrants):
    assert event.has_ended
    assert event.due_at is None
    seats = Seat.objects.values_list("table__match__round", "user")
    assert len(set(seats)) == len(seats)
    for berth in berths(event):
        assert not (berth.forfeited and (berth.goes or berth.tickets))
    for round_ in event.bracket.rounds.all():
        sizes = Counter(round_.berths.values_list("match", flat=True)).values()
        assert not sizes or max(sizes) - min(sizes) <= 1
        assert sum(sizes) <= sum(round_.tables)
    if event.status == Event.Status.FINISHED:
        check_places(event)
        assert sum(event.entries.values_list("prize", flat=True)) == entrants * event.buy_in
    assert pool_balance(event) == 0
    assert audit_problems() == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("format_name", ["cruise", "elimination", "series"])
def test_B8_B9_whatever_happens_the_event_ends(clock, monkeypatch, format_name, seed):
    monkeypatch.setattr(sweep, "MOST_STEPS_AT_ONCE", 30)  # So that mischief comes in mid-hand.
    dice = Random(f"{format_name}{seed}")
    entrants = dice.randint(8, 23)
    absent = round(entrants * [0, 0.2, 0.5, 0.85][seed])
    with entropy.seeded(seed):
        event = make_event(format=format_name, rules=TIES, buy_in=10_01)
        enter_all(event, funded_users(absent))
        enter_bots(event, entrants - absent)
        play(event, clock, lambda: make_mischief(event, dice))
    check_ending(event, entrants)


def test_B6_B7_forty_players_from_the_first_table_to_the_payout(clock):
    event = played_event(clock, 40, format="series", rules=TIES)
    check_ending(event, 40)
    assert any("tiebreak" in str(events) for events in Move.objects.values_list("events"))

    def routes(number):
        by_table = Counter(berths(event, number).values_list("match__number", "route"))
        return sorted((table, route, count) for (table, route), count in by_table.items())

    assert routes(2) == [(1, 0, 4), (1, 2, 1), (2, 0, 4), (2, 2, 1)]
    assert routes(3) == [(1, 0, 4), (1, 1, 1), (2, 0, 4), (2, 1, 1)]
    assert routes(4) == [(1, 0, 4), (1, 2, 1)]
    assert {one.came_from.place for one in berths(event, 2).filter(route=0)} == {2}
    for draw, feeder in zip(Draw.objects.all(), (1, 3), strict=True):
        losers = berths(event, feeder).filter(place__gte=3)
        expected = {one.entrant.number: 6 - one.place for one in losers}
        assert {number: tickets for number, _, tickets in draw.holders.rows} == expected


def test_B7_a_draw_after_wildcard_games_takes_tickets_from_both_rounds(clock):
    event = played_event(clock, 10, format="series")
    holders = [number for number, _, _ in Draw.objects.last().holders.rows]
    finalists = berths(event, 3).exclude(route=Berth.Route.WILDCARD_SEAT)
    assert sorted([*holders, *(one.entrant.number for one in finalists)]) == list(range(1, 11))


def test_B3_later_rounds_part_table_mates(clock):
    stages = [{"advance": 3}, {"advance": 2}, {}]
    event = played_event(clock, 36, round_is(2, "playing"), stages=stages, rules={"hands": 1})
    pairs = berths(event, 2).values_list("match", "came_from__match")
    assert len(set(pairs)) == len(pairs) == 18


def test_B3_wildcard_seats_go_to_the_best_next_placed_stacks(clock):
    event = played_event(clock, 18, stages=[{}, {"drawn": 2, "fill": "best"}])
    check_ending(event, 18)
    wild = berths(event, 2).filter(route=Berth.Route.WILDCARD_SEAT)
    stacks = sorted(berths(event, 1).filter(place=2).values_list("half_chips", flat=True))
    assert sorted(one.came_from.half_chips for one in wild) == stacks[-2:]
    assert not Draw.objects.exists()


def test_B8_a_table_where_nobody_comes_leaves_its_seats_empty(clock, monkeypatch):
    def in_order_of_entry(key, tables, arrivals):
        return [[one.id for one in arrivals[6 * n : 6 * n + 6]] for n in range(tables)]

    monkeypatch.setattr("blackjack.lots.draw_tables", in_order_of_entry)
    event = make_event(rules={"hands": 6})
    absent = enter_all(event, funded_users(6))
    enter_bots(event, 6)
    check_ending(play(event, clock), 12)
    assert berths(event, 2).count() == 3
    assert {one.place for one in event.entries.filter(pk__in=[one.pk for one in absent])} == {7}


@pytest.mark.parametrize("format_name", ["cruise", "elimination", "series"])
def test_B8_an_event_to_which_nobody_comes_is_cancelled_and_refunded(clock, format_name):
    event, users = make_event(format=format_name, rules={"hands": 8}), funded_users(11)
    enter_all(event, users)
    check_ending(play(event, clock), 11)
    assert (event.status, event.end_reason) == ("cancelled", "No finalist came.")
    assert {ledger.wallet_balance(user) for user in users} == {play_money.STARTING_BALANCE}


def test_B8_a_final_too_short_for_no_shows_is_still_cancelled_if_nobody_comes(clock):
    event = played_event(clock, 12, round_is(2, "next"))
    User.objects.update(kind=User.Kind.WALK_IN)  # They now stay away.
    check_ending(play(event, clock), 12)
    assert berths(event, 2).filter(goes="on", came=False).exists()
    assert event.status == "cancelled"


@pytest.mark.parametrize(("staying", "status"), [(1, "finished"), (0, "cancelled")])
def test_B8_those_who_withdraw_are_no_shows_and_a_lone_finalist_has_a_bye(clock, staying, status):
    event = played_event(clock, 12, round_is(2, "next"))
    finalists = [one.entrant.user for one in berths(event, 1).filter(goes="on")]
    for user in finalists[staying:]:
        entering.retire(event.pk, user)
    check_ending(play(event, clock), 12)
    assert berths(event, 2).filter(out="no_show").count() == 6 - staying
    assert not Move.objects.filter(table__match__round__number=2).exists()
    assert event.status == status
    assert [one.user for one in event.entries.filter(place=1)] == finalists[:staying]


def test_B8_B9_a_player_disqualified_in_the_break_makes_room_and_ranks_last(clock):
    event = played_event(clock, 12, round_is(2, "next"))
    winner = berths(event, 1).filter(place=1).first()
    disqualify(event, winner.entrant)
    check_ending(play(event, clock), 12)
    from_that_table = berths(event, 2).filter(came_from__match=winner.match)
    assert sorted(one.came_from.place for one in from_that_table) == [2, 3, 4]
    assert event.entries.get(user=winner.entrant.user).place == 12


TAMPERINGS = [
    (lambda: Seat.objects.filter(place=1).update(half_chips=1), "stacks differ from the log"),
    (lambda: Table.objects.update(seed="0" * 64), "not those that its seed draws"),
    (lambda: Draw.objects.update(seed="0" * 64), "its winners are not those"),
    (
        lambda: Holders.objects.update(rows=[[1, "", 1]]) and Winners.objects.update(rows=[[1, 1]]),
        "its tickets",
    ),
    (lambda: Berth.objects.filter(place=5).update(tickets=4), "tickets do not follow"),
    (lambda: Berth.objects.filter(place=5).update(place=4), "another place than table"),
    (lambda: Session.objects.update(seed="0" * 64), "its tables are not"),
    (lambda: Event.objects.get().entries.filter(place=2).update(place=1), "overall places"),
    (lambda: Event.objects.get().entries.filter(place=1).update(prize=1), "stored prizes"),
    (lambda: Event.objects.update(locked_prizes=[[0, 10_000]]), "prizes in the ledger"),
    (lambda: Event.objects.update(buy_in=1), "not one buy-in for each attempt"),
    (lambda: Event.objects.update(status="cancelled"), "not everything was refunded"),
]


def test_the_audits_notice_each_changed_row(clock):
    played_event(clock, 10, format="series")
    assert audit_problems() == []
    for tamper, complaint in TAMPERINGS:
        with transaction.atomic():
            assert tamper()
            assert any(complaint in problem for problem in audit_problems()), complaint
            transaction.set_rollback(True)
