"""The live table as plain data: clocks, sitting out, pauses and outages."""

import pytest

from blackjack import engine
from blackjack.commands import Action, Forfeit, Move, RefusedError, StartHand, parse_move
from blackjack.formats import default_rules
from blackjack.shoe import StackedShoe
from tables.live import steps, timing
from tables.live.dealer import Attendance, due_order
from tables.live.orders import Bar, Control, SitOut, read_order, write_order
from tables.live.state import Setup

PUSHES = "TS TH TD 9C 9S 9H " * 9


def live_table(format="elimination", cards=PUSHES, pace=0):
    shoe = StackedShoe(tuple(cards.split()))
    game = engine.open_table(default_rules(format), [100_000, 100_000], shoe)
    return steps.begin(Setup(pace=pace, humans=frozenset({1, 2})), game, at=0)


def play(live, *orders, at=0):
    for order in orders:
        if type(order) is str:
            order = StartHand() if order == "deal" else parse_move(int(order[0]), order[2:])
        live = steps.advance(live, order, at).live
    return live


def everyone(at):
    return Attendance(frozenset({1, 2}), heard_until=at)


def test_H12_the_table_acts_when_the_clock_runs_out_and_no_sooner():
    live = play(live_table(), "deal", at=1_000)
    assert due_order(live, 15_999, everyone(15_999)) is None
    assert due_order(live, 16_000, everyone(16_000)) == Move(1, Action.TIMEOUT)


def test_dealing_takes_nothing_from_the_next_clock():
    live = play(live_table(pace=1), "deal", "1 bet 500", "2 bet 500")
    assert live.clock_started > 0
    assert live.deadline - live.clock_started == 15_000


@pytest.mark.parametrize(("format", "deadline"), [("cruise", 30_000), ("elimination", 25_000)])
def test_S_clock_per_hand_runs_on_through_a_hit(format, deadline):
    bet = default_rules(format).min_bet
    live = live_table(format, "2S TH 9D 3C 9S 9H 4D")
    live = play(live, "deal", f"1 bet {bet}", f"2 bet {bet}")
    assert play(live, "1 hit", at=10_000).deadline == deadline


def test_X1_a_secret_bet_adds_no_time():
    live = play(live_table(pace=1), "deal")
    assert play(live, "1 bet 500 secret").deadline == play(live, "1 bet 500").deadline


def test_somebody_else_sitting_out_does_not_make_a_move_stale():
    live = play(live_table(), "deal")
    seen, move = live.seq, parse_move(1, "bet 500")
    live = play(live, SitOut(2, out=True))
    steps.check_fresh(live, move, seen)
    with pytest.raises(RefusedError, match="moved on"):
        steps.check_fresh(play(live, move), move, seen)


IDLE_FIRST = ("deal", "1 timeout", "2 bet 500", "1 timeout", "2 stand")


def test_T10_two_hands_of_timeouts_put_a_player_to_sitting_out_until_one_click():
    live = play(live_table(), *IDLE_FIRST)
    assert live.sitting_out == set()
    live = play(live, "deal", "2 bet 500", "1 timeout", "2 stand", "1 timeout")
    assert due_order(live, 0, everyone(0)) == StartHand(frozenset({1}))
    assert due_order(play(live, SitOut(1, out=False)), 0, everyone(0)) == StartHand()


def test_T10_one_move_in_two_hands_keeps_a_player_in():
    live = play(live_table(), *IDLE_FIRST, "deal", "2 bet 500", "1 bet 500", "2 stand", "1 timeout")
    assert live.sitting_out == set()


def test_T10_sitting_out_outlasts_the_moves_that_finish_this_hand():
    live = play(live_table(), "deal", SitOut(1, out=True))
    live = play(live, "1 bet 500", "2 bet 500", "1 stand", "2 stand")
    assert due_order(live, 0, everyone(0)) == StartHand(frozenset({1}))
    assert due_order(play(live, SitOut(1, out=False)), 0, everyone(0)) == StartHand()


def test_in_a_log_of_the_first_release_a_move_still_ends_sitting_out():
    log = ["hand", "sit_out 1", "move 1 bet 500", "sit_out 1", "move 2 bet 500", "move 1 stand"]
    live = play(live_table(), *map(read_order, log))
    assert (live.sitting_out, live.staying_out) == (set(), set())


def test_a_barred_player_is_played_for_at_once_and_cannot_come_back():
    live = play(live_table(), "deal", Bar(1))
    assert due_order(live, 0, everyone(0)) == Move(1, Action.TIMEOUT)
    with pytest.raises(RefusedError, match="no longer play"):
        steps.check_fresh(live, parse_move(1, "bet 500"), live.seq)
    with pytest.raises(RefusedError, match="no longer play"):
        play(live, SitOut(1, out=False))
    live = play(live, "1 timeout", "2 bet 500", "1 timeout", "2 stand")
    assert due_order(live, 0, everyone(0)) == StartHand(frozenset({1}))


def test_T10_a_player_without_a_connection_is_absent():
    assert due_order(live_table(), 0, Attendance(frozenset({2}))) == StartHand(frozenset({1}))


def test_T12_nobody_waits_for_a_player_who_gave_up():
    live = play(live_table(), "deal", Forfeit(1))
    assert due_order(live, 0, everyone(0)) == Move(1, Action.TIMEOUT)


def test_a_pause_keeps_the_time_that_was_left():
    live = play(play(live_table(), "deal"), Control.PAUSE, at=4_000)
    assert timing.due(live) is None
    with pytest.raises(RefusedError, match="paused"):
        play(live, "1 bet 500", at=5_000)
    assert play(live, Control.RESUME, at=100_000).deadline == 111_000


def test_after_an_outage_the_clock_starts_afresh_once():
    live, back = play(live_table(), "deal"), Attendance(outage_at=60_000)
    assert due_order(live, 60_000, back) is Control.RESTART
    live = play(live, Control.RESTART, at=60_000)
    assert live.deadline == 60_000 + timing.RECONNECT_MS + 15_000
    assert due_order(live, 61_000, back) is None


def test_after_an_outage_the_next_hand_waits_for_players_to_reconnect():
    live = play(live_table(), Control.RESTART, at=60_000)
    assert due_order(live, 70_000, Attendance(frozenset({1}))) is None
    assert due_order(live, 70_000, everyone(70_000)) == StartHand()
    assert due_order(live, 80_000, Attendance(frozenset({1}))) == StartHand(frozenset({2}))


def test_nobody_is_timed_out_while_their_process_may_be_dead():
    live = play(live_table(), "deal")
    assert due_order(live, 15_500, everyone(14_000)) is None


def test_a_clock_that_the_server_used_up_starts_afresh_and_the_next_runs_out():
    live, slow = play(live_table(), "deal", at=1_000), everyone(99_000)._replace(slow_at=9_000)
    assert due_order(live, 15_999, slow) is None
    assert due_order(live, 16_000, slow) is Control.RESTART
    live = play(live, Control.RESTART, at=16_000)
    assert due_order(live, live.deadline, slow) == Move(1, Action.TIMEOUT)


def test_slowness_before_a_clock_began_does_not_spare_it():
    live, slow = play(live_table(), "deal", at=5_000), everyone(99_000)._replace(slow_at=5_000)
    assert due_order(live, 20_000, slow) == Move(1, Action.TIMEOUT)


def test_T10_nobody_is_absent_until_every_process_has_reported_since_the_hand_fell_due():
    live = play(live_table(pace=1), "deal", "1 bet 500", "2 bet 500", "1 stand", "2 stand")
    due, one = live.deadline, Attendance(frozenset({1}))
    assert due_order(live, due + 900, one._replace(heard_until=due - 1)) is None
    assert due_order(live, due + 900, one._replace(heard_until=due)) == StartHand(frozenset({2}))
    assert due_order(live, due, everyone(due - 1)) == StartHand()


def test_T10_after_the_server_was_slow_a_hand_waits_for_the_missing_but_not_for_ever():
    live, one = live_table(), Attendance(frozenset({1}), slow_at=50_000)
    assert due_order(live, 69_999, one) is None
    assert due_order(live, 50_000, one._replace(present=frozenset({1, 2}))) == StartHand()
    assert due_order(live, 70_000, one) == StartHand(frozenset({2}))


@pytest.mark.parametrize(
    "order",
    [
        parse_move(3, "double 7.5 power"),
        parse_move(1, "swap 2"),
        StartHand(frozenset({2, 5})),
        StartHand(),
        Forfeit(4),
        SitOut(2, out=True),
        SitOut(2, out=False),
        SitOut(2, out=True, until_move=True),
        Bar(2),
        *Control,
    ],
)
def test_orders_read_back_as_written(order):
    read = read_order(write_order(order))
    assert (type(read), read) == (type(order), order)
