import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from blackjack.commands import StartHand
from blackjack.formats import FORMATS
from blackjack.scripts.playing import script_result
from blackjack.scripts.reading import read_script
from core import entropy
from core.errors import NotAllowedError
from tables import audit, control, history, journal, loading, opening, presence, sweep
from tables.live import dealer, snapshots, steps
from tables.models import Move, Seat, Table
from tests.support.tables import begin, get_ready, make_table, state_of


@pytest.fixture
def finished(db, clock):
    table = make_table(bots=3, hands=4)
    sweep.sweep()
    table.refresh_from_db()
    return table


@examples(max_examples=25)
@given(
    format=st.sampled_from(list(FORMATS)),
    bots=st.integers(1, 5),
    seed=st.integers(0, 10**6),
    dice=st.randoms(use_true_random=True),
)
def test_a_stored_table_replays_to_the_same_state(db, clock, ada, format, bots, seed, dice):
    with entropy.seeded(seed):
        table = begin(make_table([ada], bots, format, cuts=dice.choice([[1], [1, 2]]), hands=9))
    live = state_of(table)
    while not live.ended:
        clock.advance(60)
        now = int(clock.now.timestamp() * 1000)
        here = live.setup.humans if dice.random() < 0.7 else frozenset()
        step = steps.advance(live, dealer.due_order(live, now, dealer.Attendance(here)), now)
        assert journal.write([[step]]) == [True]
        live = step.live
        if dice.random() < 0.05:
            assert state_of(table) == live
    assert state_of(table) == live
    assert list(history.all_steps(table))[-1].live == live
    result = script_result(read_script(history.table_script(table)))
    assert result["places"] == [seat.place for seat in table.seats.order_by("number")]
    assert list(audit.problems()) == []
    table.delete()


def test_one_tables_conflict_does_not_fail_a_shared_commit(table, ada, ben):
    other = begin(make_table([ada, ben]))
    lost, won = (steps.advance(state_of(one), StartHand(), 0) for one in (table, other))
    assert journal.write([[lost]]) == [True]
    assert journal.write([[lost], [won]]) == [False, True]
    assert [one.moves.count() for one in (table, other)] == [1, 1]


def test_a_snapshot_from_a_later_release_is_refused_by_name(finished):
    first = loading.opening(finished, loading.seats_of(finished))
    with pytest.raises(ValueError, match="newer release"):
        snapshots.restore(finished.snapshot | {"version": snapshots.VERSION + 1}, first)


def test_a_snapshot_from_an_earlier_release_gives_way_to_the_log(db, clock, ada, monkeypatch):
    table = begin(make_table([ada], 2, hands=4))

    def play_a_hand():
        live = state_of(table)
        while True:
            clock.advance(60)
            now = int(clock.now.timestamp() * 1000)
            order = dealer.due_order(live, now, dealer.Attendance(frozenset({1, 2, 3})))
            step = steps.advance(live, order, now)
            assert journal.write([[step]]) == [True]
            live = step.live
            if step.ends_a_hand:
                return live

    live = play_a_hand()
    Table.objects.update(snapshot={"version": snapshots.VERSION, "live": "in an earlier shape"})
    monkeypatch.setattr(snapshots, "VERSION", snapshots.VERSION + 1)
    assert state_of(table) == live
    assert list(audit.problems()) == []
    assert play_a_hand() == state_of(table)
    assert Table.objects.get().snapshot["version"] == snapshots.VERSION


@pytest.mark.parametrize(
    ("tamper", "complaint"),
    [
        (lambda: Seat.objects.update(place=1), "places"),
        (lambda: Seat.objects.update(value="changed"), "Table"),
        (lambda: Move.objects.filter(seq=3).update(events=[]), "move 3"),
        (lambda: Move.objects.filter(seq=3).delete(), "Table"),
        (lambda: Table.objects.update(seed="00" * 32), "Table"),
    ],
)
def test_the_audit_notices_a_changed_row(finished, tamper, complaint):
    assert list(audit.problems()) == []
    tamper()
    assert complaint in " ".join(audit.problems())


def test_X5_no_script_before_the_end(table):
    with pytest.raises(NotAllowedError, match="finished"):
        history.table_script(table)


def test_play_begins_when_everybody_is_ready_and_fixes_their_values(clock, ada, ben):
    table = make_table([ada, ben], bots=1)
    get_ready(table, ada, "lucky")
    assert not opening.ready_to_begin().exists()
    get_ready(table, ben, "seven")
    sweep.sweep()
    assert sorted(table.seats.values_list("number", flat=True)) == [1, 2, 3]
    with pytest.raises(NotAllowedError, match="fixed"):
        get_ready(table, ada, "too late")
    assert table.seats.get(user=ada).value == "lucky"


def test_T10_the_sweep_leaves_the_first_hand_to_the_process_of_a_player_who_has_just_come(
    clock, ada
):
    table = make_table([ada], bots=1)
    get_ready(table, ada, "here")
    sweep.sweep()
    assert (state_of(table).seq, table.status) == (1, "playing")
    clock.advance(sweep.HEAD_START_SECONDS)
    sweep.sweep()
    assert table.moves.exists()


def test_T10_a_table_where_nobody_comes_ends(clock, ada, ben):
    table = make_table([ada, ben])
    clock.advance(opening.MOST_GATHERING_SECONDS)
    sweep.sweep()
    assert list(table.seats.values_list("out", "place", "came")) == [("no_show", 1, False)] * 2


def test_T12_a_player_disqualified_before_play_ranks_last(clock, ada):
    table = make_table([ada], bots=2, hands=3)
    control.disqualify(table.pk, ada.pk)
    sweep.sweep()
    table.refresh_from_db()
    seat = table.seats.get(user=ada)
    assert (seat.out, seat.place) == ("disqualified", 3)
    result = script_result(read_script(history.table_script(table)))
    assert result["out"][str(seat.number)] == "disqualified"


def test_a_broken_table_is_marked_and_holds_up_no_other(db, clock):
    broken, sound = (begin(make_table(bots=2, hands=2)) for _ in range(2))
    Table.objects.filter(pk=broken.pk).update(rules={"decks": 0})
    sweep.sweep()
    states = Table.objects.order_by("pk").values_list("pk", "status", "error")
    assert list(states) == [(broken.pk, "playing", "RulesError"), (sound.pk, "finished", "")]


def test_nobody_is_absent_while_every_web_process_is_down(clock, table):
    seats = list(table.seats.values_list("pk", flat=True))
    presence.beat(1, presence.Report(seats))
    for _ in range(5):
        clock.advance(600)
        sweep.sweep()
    assert set(table.moves.values_list("order", flat=True)) == {"restart"}


def test_a_node_that_finds_a_dead_one_declares_an_outage(clock, table):
    first, second = table.seats.values_list("pk", flat=True)
    presence.beat(1, presence.Report([first]))
    started = presence.beat(2, presence.Report([second]))
    assert presence.attendance(table.pk).present == {1, 2}
    clock.advance(4)
    assert presence.beat(2, presence.Report([second], [second])) == started
    clock.advance(4)
    assert presence.beat(2, presence.Report([second], [second])) == started + 8_000
    assert presence.attendance(table.pk).present == {2}


def test_a_long_sweep_stops_and_the_next_begins_with_the_longest_waiting(db, clock, monkeypatch):
    tables, played = [begin(make_table(bots=2, hands=1)) for _ in range(5)], []
    play = sweep.play_what_is_due

    def slowly(table_id, **options):
        played.append(table_id)
        play(table_id, **options)
        clock.advance(sweep.TURN_SECONDS * 0.4)

    monkeypatch.setattr(sweep, "play_what_is_due", slowly)
    sweep.sweep()
    assert len(played) == 3
    sweep.sweep()
    assert played == [table.pk for table in tables]


def test_in_a_crowd_bots_make_up_lost_time_but_people_lose_none(clock, ada, settings, monkeypatch):
    settings.CUTCARD_PACE = 1
    monkeypatch.setattr(sweep, "CROWD", 1)
    bots_only, mixed = begin(make_table(bots=4)), begin(make_table([ada], bots=3))
    clock.advance(15)
    sweep.sweep()
    assert bots_only.moves.count() > 8
    assert list(mixed.moves.values_list("at", flat=True)) == [clock.now.timestamp() * 1000]
    assert list(audit.problems()) == []


def test_attendance_is_known_only_as_far_as_the_quietest_node_has_reported(clock, table):
    seat = table.seats.get(number=1).pk
    died_at = presence.beat(1, presence.Report([seat]))
    clock.advance(3)
    presence.beat(2, presence.Report([seat]))
    assert presence.attendance(table.pk).heard_until == died_at
