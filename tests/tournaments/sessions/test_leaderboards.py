"""Leaderboards and their playoffs, rounds that are filled up, and tickets."""

import pytest

from bracket.models import Berth, Entrant, Lot
from bracket.rounds import draws
from bracket.rounds.player_standing import Standing
from tests.support.evenings import Evening
from tests.support.events import played_event

BEST_THREE = {"stages": [{"leaders": 3}, {}]}
REBUYS = {"sessions": "as_they_fill", "tables_at_once": 2, "reentry": {"attempts": None}}


def finalists(room):
    room.end_break()
    return sorted(room.guests_at(room.open_matches()[0]))


def tied_at_the_cut(clock, **settings):
    """Guests 3, 4 and 9 tie for the last of three seats."""
    room = Evening(clock, 12, **BEST_THREE | settings)
    room.order("start")
    room.play_tables({1: 900, 2: 800, 3: 700, 4: 700, 9: 700})
    return room


def test_e5_the_best_stacks_over_all_tables_go_on_and_a_leader_may_buy_again(clock):
    room = Evening(clock, 12, **BEST_THREE, **REBUYS)
    room.order("start")
    room.play_tables({7: 900, 8: 800, 9: 700})
    assert room.event.judge().of_entrant(room.entry(7).entrant_id).standing is Standing.ON_THE_BOARD
    room.rebuy(7), room.rebuy(1)
    room.order("end-sales")
    room.play_tables({7: 0, 1: 750})
    assert finalists(room) == [1, 7, 8]
    assert [room.entry(one).place for one in (9, 2, 3)] == [4, 5, 6]


def test_e5_a_tie_across_the_cut_is_played_off_at_a_table_of_its_own(clock):
    room = tied_at_the_cut(clock)
    [playoff] = room.open_matches()
    assert (playoff.name, sorted(room.guests_at(playoff)), playoff.cuts) == (
        "playoff, table 1",
        [3, 4, 9],
        [1],
    )
    assert (playoff.table_rules.chips, playoff.table_rules.hands) == (700, 3)
    room.post(playoff, {9: 900})
    assert finalists(room) == [1, 2, 9]


def test_a_tie_of_more_than_a_table_is_narrowed_at_several_first(clock):
    room = Evening(clock, 12, **BEST_THREE, tables_at_once=1)
    room.order("start")
    room.play_tables({1: 900} | dict.fromkeys(range(2, 13), 0))
    first = room.open_matches()
    assert [(len(room.guests_at(one)), one.cuts) for one in first] == [(6, []), (5, [])]
    for match in first:
        room.post(match, {2: 400, 5: 300, 6: 300})
    [second] = room.open_matches()
    assert sorted(room.guests_at(second)) == [5, 6]
    room.post(second, {6: 500})
    assert finalists(room) == [1, 2, 6]


def test_a_playoff_that_nobody_comes_to_is_left_to_a_lot(clock):
    room = tied_at_the_cut(clock)
    room.post(room.open_matches()[0], out=dict.fromkeys((3, 4, 9), "no_show"))
    assert len(finalists(room)) == 3
    assert [rank for _, rank in Lot.objects.get(label="leaders").rows[:5]] == [1, 2, 3, 3, 3]


def test_a_correction_that_undoes_the_tie_drops_the_playoff(clock):
    room = tied_at_the_cut(clock)
    match = Berth.objects.get(entrant=room.entry(4).entrant, counts=True).match
    room.correct(match, {1: 900, 2: 800, 3: 700, 4: 750, 9: 700})
    assert room.open_matches() == []
    assert finalists(room) == [1, 2, 4]


def test_a_correction_that_makes_a_tie_reopens_a_finished_event_for_its_playoff(clock):
    room = Evening(clock, 12, **BEST_THREE)
    room.order("start")
    room.play_to_the_end()
    room.correct(room.entry(12).entrant.berths.get().match, {12: 597})
    [playoff] = room.open_matches()
    assert (room.event.status, sorted(room.guests_at(playoff))) == ("running", [3, 12])
    assert not room.event.entries.filter(prize__gt=0).exists()
    room.post(playoff, {12: 900})
    assert finalists(room) == [1, 2, 12]
    room.play_to_the_end()


def test_a_leader_who_is_disqualified_makes_way_for_the_next(clock):
    room = Evening(clock, 12, **BEST_THREE)
    room.order("start")
    room.play_tables()
    room.order("disqualify", entry_id=room.entry(2).pk)
    assert finalists(room) == [1, 3, 4]


def test_e5_a_last_leaderboard_gives_the_prizes_and_equal_scores_share(clock):
    room = Evening(clock, 12, stages=[{"leaders": 3}], shares=[5000, 3000, 2000])
    room.order("start")
    room.play_tables({7: 900, 1: 800, 12: 800})
    results = [(room.entry(one).place, room.entry(one).prize) for one in (7, 1, 12, 2)]
    assert (room.event.status, results) == (
        "finished",
        [(1, 60_00), (2, 30_00), (2, 30_00), (4, 0)],
    )


@pytest.mark.django_db(transaction=True)
def test_e5_online_tables_play_every_hand_and_remove_nobody(clock):
    rules = {"hands": 4, "elimination_hands": [1, 2], "max_bet": 1000}
    event = played_event(clock, 9, format="elimination", rules=rules, **BEST_THREE)
    first = event.bracket.rounds.first()
    assert set(first.berths.values_list("out", flat=True)) == {""}
    played = first.matches.filter(session__playoff=0)
    assert [match.table.summary["hand"] for match in played] == [4, 4]
    assert event.bracket.rounds.last().berths.count() == 3


def test_e6_wildcard_seats_make_up_for_a_table_that_sent_nobody_on(clock):
    room = Evening(clock, 12, stages=[{}, {"seats": 4, "fill": "best"}])
    room.order("start")
    empty, other = room.open_matches()
    room.post(empty, out=dict.fromkeys(room.guests_at(empty), "no_show"))
    room.post(other)
    assert finalists(room) == sorted(room.guests_at(other))[:4]
    assert Lot.objects.get(label="best").seats == 3


def test_e6_rounds_are_added_if_more_go_on_than_can_be_seated_and_the_log_says_so(clock):
    room = Evening(clock, 24, expected_entries=12, stages=[{"advance": 3}, {}])
    room.order("start")
    assert [one.players for one in room.event.bracket.rounds.all()] == [24, 12, 6]
    said = room.event.acts.get(action="Fitted the plan to the field").detail
    assert said == "12 go on to round 2, which seats 6, so 1 round is added before it."


@pytest.mark.parametrize(
    ("kind", "tickets"),
    [("place", [4, 3, 2, 3]), ("person", [1, 1, 1, 3]), ("attempt", [1, 1, 2, 3])],
)
def test_e7_tickets_go_by_place_person_or_attempt_and_staff_may_grant_more(clock, kind, tickets):
    room = Evening(clock, 6, **REBUYS, stages=[{}, {"seats": 3, "tickets": kind}])
    room.order("start")
    room.play_tables()
    room.rebuy(2), room.rebuy(5)
    Entrant.objects.filter(entry=room.entry(6)).update(extra_tickets=2)
    room.order("end-sales")
    room.post(room.open_matches()[0], out={5: "no_show"})
    room.end_break()
    held = draws.holders(room.event.bracket.draws.get())
    assert [(one.id, one.tickets) for one in held] == list(zip((3, 4, 5, 6), tickets, strict=True))


def test_a_seat_follows_from_the_attempt_that_counts_after_a_correction(clock):
    room = Evening(clock, 6, **BEST_THREE, **REBUYS)
    room.order("start")
    room.play_tables()
    room.rebuy(1)
    room.order("end-sales")
    room.play_tables({1: 900})
    room.end_break()
    room.correct(room.session(2).matches.get(), {1: 0})
    seat = room.entry(1).entrant.berths.get(round__number=2)
    assert (seat.came_from.attempt, seat.moved) == (1, "")
