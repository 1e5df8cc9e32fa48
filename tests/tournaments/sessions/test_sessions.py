"""Sessions, late arrivals, the cut-off and wishes about seats."""

from datetime import timedelta

import pytest

from bracket.models import Berth, Entrant
from bracket.rounds.player_standing import Standing
from core import bulk
from core.errors import NotAllowedError
from tests.support.evenings import Evening
from tests.support.events import enter_all, enter_bots, funded_users, go_to, make_event, play
from tournaments.entries import entering, placing, reentering, registering
from tournaments.events import changes, terms
from tournaments.models import Letter
from tournaments.money import prize_pool
from tournaments.running import agenda

HEATS = {"sessions": "as_they_fill", "tables_at_once": 2, "stages": [{}, {"auto": True}, {}]}
FIXED = {"sessions": [{"minutes": 0}, {"minutes": 60}], "tables_at_once": 2}


def standing(room, guest):
    return room.event.judge().of_entrant(room.entry(guest).entrant_id).standing


def test_e1_a_round_with_more_tables_than_the_room_is_played_in_sessions(clock):
    room = Evening(clock, 28, tables_at_once=2, table_names=["Red", "Blue"])
    room.order("start")
    assert room.table_sizes() == {1: [6, 6], 2: [6, 5], 3: [5]}
    assert [match.name for match in room.open_matches()][2:4] == [
        "session 2, table Red",
        "session 2, table Blue",
    ]
    assert room.called() == [1]
    room.order("start")
    with pytest.raises(NotAllowedError, match="Table Red is still dealing session 1"):
        room.order("start", session_id=room.session(2).pk)
    for match in room.session(1).matches.all():
        assert room.called() == []
        room.post(match)
    assert room.called() == [2]
    room.play_to_the_end()


def test_e1_a_heat_starts_when_a_table_is_free_and_full(clock):
    room = Evening(clock, 5, **HEATS)
    room.order("start")
    assert room.open_matches() == []
    for _ in range(13):
        room.sell()
    assert room.table_sizes() == {1: [6], 2: [6]}
    room.post(room.session(2).matches.get())
    assert [(one.session.number, one.spot) for one in room.open_matches()] == [(1, 1), (3, 2)]


def test_e1_the_director_may_start_a_heat_short(clock):
    room = Evening(clock, 4, **HEATS)
    room.order("start")
    assert room.order("start").title == "Seat session 1"
    assert room.table_sizes() == {1: [4]}


def test_a_seat_that_is_drawn_at_the_sale_is_the_one_that_is_played(clock):
    room = Evening(clock, 12, **FIXED)
    sold = {one: room.entry(one).entrant.card for one in range(1, 13)}
    room.order("start")
    seats = Berth.objects.values_list("entrant", "match__spot", "seat")
    assert set(seats) == {(card.entrant_id, card.table, card.seat) for card in sold.values()}


def test_e1_a_session_that_does_not_fill_sits_evenly_at_the_fewest_tables(clock):
    room = Evening(clock, 7, **FIXED | {"tables_at_once": 4})
    before = {one: room.entry(one).entrant.card for one in range(1, 8)}
    room.order("start")
    assert sorted(room.table_sizes()[1]) == [3, 4]
    kept = [one for one, card in before.items() if room.entry(one).entrant.card == card]
    assert kept == [one for one, card in before.items() if card.table <= 2]


def test_e1_a_player_picks_and_changes_their_session_while_it_has_room(clock):
    event, users = make_event(**FIXED | {"tables_at_once": 1}), funded_users(8)
    for user in users[:6]:
        entering.enter(event.pk, user, session=2)
    with pytest.raises(NotAllowedError, match="Session 2 is full"):
        entering.enter(event.pk, users[6], session=2)
    assert entering.enter(event.pk, users[6]).entrant.session.number == 1
    with pytest.raises(NotAllowedError, match="Session 2 is full"):
        reentering.choose_session(event.pk, users[6], 2)
    reentering.choose_session(event.pk, users[0], 1)
    go_to(event, clock, event.starts_at)
    seated = Berth.objects.values_list("entrant__user", flat=True)
    assert set(seated) == {users[0].pk, users[6].pk}
    with pytest.raises(NotAllowedError, match="already seated"):
        reentering.choose_session(event.pk, users[0], 2)


def test_each_is_reminded_of_their_own_session(clock):
    event, (early, late) = make_event(**FIXED), funded_users(2)
    entering.enter(event.pk, early, session=1)
    entering.enter(event.pk, late, session=2)
    reminded = (
        Letter.objects.filter(kind="reminder").order_by("pk").values_list("entry__user", flat=True)
    )
    go_to(event, clock, event.starts_at - timedelta(minutes=30))
    go_to(event, clock, event.starts_at + timedelta(minutes=29))
    assert list(reminded.all()) == [early.pk]
    go_to(event, clock, event.starts_at + timedelta(minutes=30))
    assert list(reminded.all()) == [early.pk, late.pk]


@pytest.mark.django_db(transaction=True)
def test_e1_online_sessions_take_turns_at_the_tables(clock):
    event = make_event(tables_at_once=1, stages=[{"advance": 2}, {}])
    enter_bots(event, 18)
    first = event.bracket.sessions.filter(round__number=1)

    def at_most_one_table_is_open():
        assert first.filter(matches__table__isnull=False, matches__finished=False).count() <= 1

    play(event, clock, at_most_one_table_is_open)
    assert (event.status, first.count()) == ("finished", 3)


def test_online_heats_with_no_limit_on_tables_start_together_and_whole(clock):
    event = make_event(sessions="as_they_fill", sales_minutes=30)
    enter_all(event, funded_users(14))
    go_to(event, clock, event.starts_at)
    assert [match.berths.count() for match in event.bracket.rounds.first().matches.all()] == [6, 6]
    go_to(event, clock, event.starts_at + timedelta(minutes=30))
    assert event.bracket.rounds.first().matches.last().berths.count() == 2


def test_e3_a_late_arrival_takes_an_empty_seat_or_else_joins_a_later_session(clock):
    room = Evening(clock, 10, **FIXED)
    room.order("start")
    late = room.sell()
    assert late.entrant.berths.get().moved == Berth.Moved.LATE
    assert sorted(room.table_sizes()[1]) == [5, 6]
    room.order("start")
    assert room.sell().entrant.session.number == 2


def test_e3_somebody_who_is_not_here_misses_their_session_and_can_be_moved(clock):
    room = Evening(clock, 6, **FIXED)
    absent = room.sell(check_in=False)
    room.order("start")
    room.order("start")
    registering.set_checked_in(room.event.pk, absent.pk, True, by=room.director)
    assert standing(room, 7) is Standing.MISSED
    placing.move(room.event, room.entry(7).entrant, 2)
    assert (standing(room, 7), room.entry(7).entrant.card.session.number) == (
        Standing.CHECKED_IN,
        2,
    )


def test_somebody_who_checks_in_after_the_cut_off_still_plays(clock):
    room = Evening(clock, 12, **HEATS)
    absent = room.sell(check_in=False)
    room.order("start")
    room.order("end-sales")
    registering.set_checked_in(room.event.pk, absent.pk, True, by=room.director)
    room.play_tables()
    assert room.table_sizes() == {1: [6], 2: [6], 3: [1]}
    assert room.round.players == 3


def test_e4_the_cut_off_ends_sales_and_fixes_the_plan_and_prizes_from_the_real_numbers(clock):
    room = Evening(clock, 8, **HEATS, sales_minutes=30, expected_entries=60)
    assert terms.current_plan(room.event)[0].players == 60
    assert (
        prize_pool.prize_table(room.event, terms.advertised_field(room.event))[0].amount == 210_00
    )
    room.order("start")
    assert [one.players for one in terms.current_plan(room.event)] == [60, 10, 6]
    clock.advance(30 * 60)  # The task is late.
    with pytest.raises(NotAllowedError, match="ended its sales"):
        room.sell()
    room.advance()
    assert [one.players for one in terms.current_plan(room.event)] == [8, 2]
    assert [one.amount for one in prize_pool.prize_table(room.event, 8)] == [52_00, 28_00]
    assert room.table_sizes() == {1: [6], 2: [2]}


def test_e4_by_default_sales_end_as_the_last_fixed_session_is_seated(clock):
    room = Evening(clock, 14, **FIXED)
    room.order("start")
    assert room.event.on_sale
    room.order("start", session_id=room.session(2).pk)
    assert not room.event.on_sale


def test_e4_the_last_buyer_gets_no_bye_while_another_heat_waits(clock):
    room = Evening(clock, 13, **HEATS | {"tables_at_once": 1})
    room.order("start")
    room.order("end-sales")
    room.play_tables()
    assert room.table_sizes() == {1: [6], 2: [4], 3: [3]}


@pytest.mark.parametrize("comes", [True, False])
def test_e4_a_session_after_the_cut_off_waits_for_its_buyers_to_check_in(clock, comes):
    room = Evening(clock, 8, **FIXED, sales_minutes=0)
    later = [room.sell(check_in=False, session=2) for _ in range(4)]
    room.order("start")
    room.play_tables()
    room.advance(2 * 3600)
    assert (room.event.on_sale, room.round.number) == (False, 1)
    for entry in later * comes:
        registering.set_checked_in(room.event.pk, entry.pk, True, by=room.director)
    assert room.order("start").title == ("Seat session 2" if comes else "Go on without session 2")
    assert room.table_sizes() == {1: [4, 4]} | ({2: [4]} if comes else {})
    room.play_to_the_end()
    assert room.event.status == "finished"


def test_e4_a_room_that_is_sold_out_waits_for_those_who_have_not_checked_in(clock):
    room = Evening(clock, **HEATS, capacity=7)
    entries = [room.sell(check_in=False) for _ in range(7)]
    room.order("start")
    registering.set_checked_in(room.event.pk, entries[0].pk, True, by=room.director)
    room.advance()
    assert (room.event.on_sale, room.table_sizes()) == (True, {})
    registering.set_all_checked_in(room.event.pk, True, by=room.director)
    room.advance()
    assert (room.event.on_sale, room.table_sizes()) == (False, {1: [4], 2: [3]})


def test_a_room_whose_sales_end_at_the_start_does_not_start_empty(clock):
    room = Evening(clock, **HEATS, sales_minutes=0)
    room.sell(check_in=False)
    with pytest.raises(NotAllowedError, match="It needs 2 players, and 0 have checked in"):
        room.order("start")


@pytest.mark.parametrize("tables_at_once", [None, 3])
def test_e1_the_last_buyer_of_an_event_that_is_sold_out_gets_no_bye(clock, tables_at_once):
    event = make_event(**HEATS | {"tables_at_once": tables_at_once}, rules={}, capacity=7)
    enter_all(event, funded_users(7))
    go_to(event, clock, event.starts_at)
    matches = event.bracket.rounds.get(number=1).matches.all()
    assert [match.berths.count() for match in matches] == [4, 3]


@pytest.mark.parametrize(("early", "moved"), [(10, 0), (61, 61)])
def test_a_room_that_starts_a_little_early_keeps_the_times_on_its_slips(clock, early, moved):
    starts_at = clock.now + timedelta(minutes=early)
    room = Evening(clock, 6, **FIXED, sales_minutes=50, starts_at=starts_at)
    room.order("start")
    start = starts_at - timedelta(minutes=moved)
    assert room.session(2).starts_at == start + timedelta(minutes=60)
    assert room.event.sales_end_at == start + timedelta(minutes=50)
    assert room.table_sizes() == {1: [6]}


def test_e16_a_pause_extends_the_round_timer(clock):
    room = Evening(clock, 6, **FIXED, rules={"minutes": 20})
    room.order("start")
    room.order("start")
    room.advance(300)
    room.order("pause")
    room.advance(3600)
    room.order("resume")
    assert clock.now - room.session(1).started_at == timedelta(seconds=300)


def test_e4_too_few_at_the_cut_off_cancels_and_refunds(clock):
    room = Evening(clock, 3, **HEATS, min_entrants=4)
    room.order("start")
    room.order("end-sales")
    assert (room.event.status, prize_pool.takings(room.event)) == ("cancelled", 0)


def test_a_pause_puts_off_the_sessions_and_the_cut_off(clock):
    room = Evening(clock, 6, **FIXED, sales_minutes=50)
    room.order("start")
    was = (room.session(2).starts_at, room.event.sales_end_at)
    room.order("pause")
    room.advance(3600)
    room.sell()
    room.order("resume")
    now = (room.session(2).starts_at, room.event.sales_end_at)
    assert now == tuple(one + timedelta(hours=1) for one in was)


def test_seats_are_drawn_again_if_the_tables_change_before_the_start(clock):
    room = Evening(clock, 8, **FIXED)
    room.event.rules = {"table_size": 3}
    changes.save_changes(room.event, room.director)
    entrants = [room.entry(one).entrant for one in range(1, 9)]
    assert [one.session.number for one in entrants] == [1] * 6 + [2] * 2
    assert max(one.card.seat for one in entrants) == 3
    room.order("start")


@pytest.mark.parametrize("settings", [{}, {"tables_at_once": 1}, FIXED, HEATS], ids=str)
def test_e8_the_lot_keeps_a_couple_apart_and_honours_a_fixed_seat(clock, settings):
    room = Evening(clock, **settings)
    for _ in range(12):
        room.sell(check_in=False)
    for group, guests in enumerate([(1, 2), (3, 4), (5, 6)], start=1):
        Entrant.objects.filter(entry__in=map(room.entry, guests)).update(apart=group)
    Entrant.objects.filter(entry=room.entry(12)).update(fixed_seat=1)
    registering.set_all_checked_in(room.event.pk, True, by=room.director)
    room.order("start")
    tables = [room.guests_at(match) for match in room.open_matches()]
    assert [sorted((one + 1) // 2 for one in table if one <= 6) for table in tables] == [
        [1, 2, 3]
    ] * 2
    assert 12 in [table[0] for table in tables]


def test_a_heat_does_not_wait_for_somebody_who_has_been_disqualified(clock):
    room = Evening(clock, 5, **HEATS)
    room.order("start")
    room.order("disqualify", entry_id=room.entry(2).pk)
    room.sell(), room.sell()
    assert sorted(room.guests_at(room.open_matches()[0])) == [1, 3, 4, 5, 6, 7]


@pytest.mark.django_db(transaction=True)
def test_many_heats_start_a_few_to_a_transaction_and_never_on_too_many_tables(clock, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH", 8)
    monkeypatch.setattr(agenda, "HEATS_AT_ONCE", 2)
    event = make_event(sessions="as_they_fill", tables_at_once=5, rules={"table_size": 2})
    enter_bots(event, 14)
    go_to(event, clock, event.starts_at)
    assert [one.spot for one in event.bracket.rounds.first().matches.all()] == [1, 2, 3, 4, 5]


def test_a_session_that_nobody_picked_sells_nothing_once_a_later_one_is_seated(clock):
    room = Evening(clock, **FIXED | {"sessions": [{"minutes": one} for one in (0, 60, 120)]})
    for _ in range(12):
        room.sell(session=2)
    room.order("start")
    assert (
        room.order("start").effect[0]
        == f"It is early: its time is {room.session(2).starts_at:%H:%M}."
    )
    assert room.sell().entrant.session.number == 3


def test_the_event_page_gives_the_pool_so_far_beside_the_expected_one(clock, client):
    room = Evening(clock, 8, **HEATS, expected_entries=60)
    room.order("start")
    page = client.get(room.event.get_absolute_url()).text
    assert "Prize pool: 600.00" in page
    assert "So far it is 80.00." in page


def test_a_round_timer_counts_in_the_running_time(clock):
    room = Evening(clock, expected_entries=12, rules={"minutes": 60}, break_seconds=0)
    assert terms.running_time(room.event) == timedelta(hours=2)
