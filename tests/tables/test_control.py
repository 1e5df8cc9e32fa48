"""Pauses, and players who are removed from a stored table."""

import pytest

from accounts import standing
from blackjack.commands import RefusedError
from core.errors import NotAllowedError
from tables import audit, chat, control, sweep
from tables.control import Pause
from tables.models import Table
from tests.support.people import make_user
from tests.support.tables import begin, get_ready, make_table, roster_of, seat_in_order, state_of


def is_paused(table):
    table.refresh_from_db()
    return table.is_paused


@pytest.mark.parametrize("begun", [True, False])
@pytest.mark.parametrize("paused_first", Pause)
@pytest.mark.parametrize("resumed_first", Pause)
def test_a_table_goes_on_only_once_each_pause_is_lifted(
    clock, ada, begun, paused_first, resumed_first
):
    table = make_table([ada], bots=1)
    if begun:
        begin(table)
    for what in (paused_first, *Pause):
        control.pause(table.pk, what)
    for _ in range(2):
        control.resume(table.pk, resumed_first)
    assert is_paused(table)
    control.resume(table.pk, *set(Pause) - {resumed_first})
    assert not is_paused(table)


def test_pauses_that_the_first_release_left_unrecorded(table):
    def pause_as_it_did():
        control.pause(table.pk)
        Table.objects.update(paused_by=[])

    pause_as_it_did()
    control.resume(table.pk, Pause.EVENT)
    assert not is_paused(table)
    pause_as_it_did()
    control.pause(table.pk, Pause.EVENT)
    control.resume(table.pk, Pause.EVENT)
    assert is_paused(table)


BARS = {
    "self-excluded until 2 March 2030": lambda user: standing.exclude(user, 1),
    "banned": lambda user: standing.ban(user, "Abuse", by=make_user("Root", is_superuser=True)),
    "closed": standing.close,
}


@pytest.mark.parametrize("cause", BARS)
@pytest.mark.parametrize("begun", [True, False])
def test_somebody_barred_is_away_for_good_and_alone_is_told_why(
    clock, monkeypatch, ada, ben, cause, begun
):
    seat_in_order(monkeypatch)
    table = make_table([ada, ben])
    if begun:
        begin(table)
    BARS[cause](ada)
    control.bar(ada)  # A repeat does nothing.
    if not begun:
        with pytest.raises(RefusedError, match="no longer play"):
            get_ready(table, ada, "mine")
    live = state_of(begin(table))
    assert (live.barred, live.sitting_out, live.seq) == ({1}, {1}, 1 + begun)
    seated = roster_of(table.pk)
    assert cause in seated.notices_for(ada.pk).removal["text"]
    assert seated.notices_for(ben.pk).removal is seated.notices_for(None).removal is None
    with pytest.raises(NotAllowedError, match=cause):
        chat.say(table, ada.pk, "hello")


def test_excluding_oneself_is_no_forfeit_and_the_table_still_replays(clock, monkeypatch, ada):
    seat_in_order(monkeypatch)
    table = begin(make_table([ada], bots=3, format="series", knockout_cards=0))
    standing.exclude(ada, 1)
    for _ in range(20):
        clock.advance(60)
        sweep.sweep()
    assert table.seats.get(user=ada).out == "no_show"
    assert list(audit.problems()) == []


def test_T12_the_reason_for_disqualifying_outlasts_a_repeat_but_not_the_account(table, ada):
    def told():
        return roster_of(table.pk).notices_for(ada.pk).removal["text"]

    control.disqualify(table.pk, ada.pk, "Took advice")
    control.disqualify(table.pk, ada.pk)
    assert told() == "The director has disqualified you. Reason: Took advice"
    standing.close(ada)
    assert told() == "The director has disqualified you."


def test_a_table_that_is_paused_after_the_sweep_found_it_ready_does_not_begin(db, clock):
    table = make_table([make_user("Ada"), make_user("Ben")])
    control.pause(table.pk)
    assert (begin(table).status, table.is_paused) == ("gathering", True)
    control.resume(table.pk)
    assert begin(table).status == "playing"
