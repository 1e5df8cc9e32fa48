from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction

from bracket.rounds import progress
from tables import opening, sweep
from tables.models import Table
from tests.support.desk import (
    by_seat,
    desk_url,
    end_break,
    give_order,
    hidden_fields,
    match_of,
    play_round,
    room_event,
)
from tests.support.events import audit_problems, enter_all, enter_bots, make_event
from tests.support.people import make_user
from tournaments.entries import entering
from tournaments.events import terms
from tournaments.models import Act, Event
from tournaments.running import lifecycle, scorekeeping
from wallet import ledger


@pytest.fixture
def people(director):
    return [make_user(name) for name in ("Ada", "Ben", "Cy")]


@pytest.fixture
def event(people):
    event = make_event()
    enter_all(event, people)
    return event


@pytest.fixture
def running(client, event):
    give_order(client, event, "start")
    lifecycle.advance(event.pk)
    opening.begin_play(Table.objects.get().pk)
    return event


def test_a_drastic_order_shows_its_effect_and_needs_a_reason(client, event, people):
    assert "3 entries of 11.00 are refunded" in client.get(desk_url("act", event, "cancel")).text
    assert "required" in give_order(client, event, "cancel", reason=" ").text
    assert event.status == "open"
    give_order(client, event, "cancel", reason="Storm")
    assert (event.status, event.end_reason) == ("cancelled", "Storm")
    assert ledger.wallet_balance(people[0]) == 1000_00
    assert list(event.acts.values_list("action", "reason")) == [("Cancelled the event", "Storm")]


def test_an_effect_that_has_changed_is_shown_again(client, event, people):
    address = desk_url("act", event, "cancel")
    form = hidden_fields(client.get(address)) | {"reason": "Storm"}
    entering.withdraw(event.pk, people[0])
    assert "has moved on" in client.post(address, form).text
    assert Event.objects.get().status == "open"


def test_a_double_click_delays_once(client, event):
    address = desk_url("act", event, "delay")
    form = hidden_fields(client.get(address)) | {"minutes": 10}
    for _ in range(2):
        client.post(address, form)
    assert Event.objects.get().starts_at == event.starts_at + timedelta(minutes=10)


def test_delaying_a_weekly_event_leaves_next_week_alone(client, director):
    event = make_event(repeats_weekly=True)
    usual = event.starts_at
    give_order(client, event, "delay", minutes=30)
    assert event.successor.starts_at == usual + timedelta(weeks=1)


def test_too_small_a_field_cannot_be_started(client, director):
    event = make_event(format="elimination")
    enter_bots(event, 7)
    assert "It needs 8 players, and 7 have entered" in give_order(client, event, "start").text
    assert event.status == "open"


def test_only_those_who_checked_in_are_seated(client, director):
    event = room_event(director, 5, start=False)
    absent = event.entries.first()
    terms.entrants(event).filter(entry=absent).update(checked_in=False)
    assert "1 has not checked in" in client.get(desk_url("act", event, "start")).text
    give_order(client, event, "start")
    lifecycle.advance(event.pk)
    assert absent.user_id not in match_of(event, 1).berths.values_list("entrant__user", flat=True)
    assert match_of(event, 1).berths.count() == 4


def test_a_paused_event_stands_still(client, running, clock):
    give_order(client, running, "pause")
    clock.advance(3600)
    sweep.sweep()
    assert list(Table.objects.get().moves.values_list("order", flat=True)) == ["pause"]
    give_order(client, running, "resume")
    assert not Table.objects.get().is_paused


def test_a_pause_freezes_the_break(client, director, clock):
    event = room_event(director, 7)
    for match in progress.current_round(event.bracket).matches.all():
        scorekeeping.enter(event.pk, match.pk, 0, by_seat(match), director)
    lifecycle.advance(event.pk)
    give_order(client, event, "delay", minutes=5)
    clock.advance(60)
    give_order(client, event, "pause")
    clock.advance(1000)
    give_order(client, event, "resume")
    assert event.due_at == clock.now + timedelta(minutes=4)


def test_M1_a_refused_player_is_refunded_and_stays_out(client, event, people):
    entry = event.entries.get(user=people[0])
    give_order(client, event, "refuse", f"?entry={entry.pk}")
    assert ledger.wallet_balance(people[0]) == 1000_00
    with pytest.raises(entering.NotAllowedError, match="refused"):
        entering.enter(event.pk, people[0])


def test_refusing_after_the_close_makes_the_plan_again(client, event, people, clock):
    clock.now = event.starts_at - timedelta(minutes=1)
    lifecycle.advance(event.pk)
    give_order(client, event, "refuse", f"?entry={event.entries.first().pk}")
    assert [one.tables for one in event.bracket.rounds.all()] == [(2,)]


def test_T12_a_disqualified_player_leaves_their_table(client, running, people):
    give_order(client, running, "disqualify", f"?entry={running.entries.get(user=people[1]).pk}")
    table = Table.objects.get()
    assert table.moves.get().order == f"forfeit {table.seats.get(user=people[1]).number}"
    assert running.acts.first().player == people[1]


def test_B9_disqualifying_the_winner_afterwards_moves_the_prizes(client, director, clock):
    event = room_event(director, 4)
    play_round(event, clock, director)
    winner, second = event.entries.filter(place__lte=2).order_by("place")
    query = f"?entry={winner.pk}"
    assert (
        "prize of 40.00 is reversed"
        in client.get(desk_url("act", event, "disqualify") + query).text
    )
    give_order(client, event, "disqualify", query)
    results = [
        event.entries.values_list("place", "prize").get(pk=one.pk) for one in (winner, second)
    ]
    assert results == [(4, 0), (1, 40_00)]


def test_M6_the_pool_can_be_shared_once_a_round_has_ended(client, director, clock):
    event = room_event(director, 23)
    assert "once a round has ended" in give_order(client, event, "share").text
    play_round(event, clock, director)
    give_order(client, event, "share")
    assert list(event.entries.filter(place=1).values_list("prize", flat=True)) == [57_50] * 4


def test_an_announcement_reaches_every_open_table(client, running, monkeypatch):
    sent = []
    monkeypatch.setattr("tables.control._relay_to_all", lambda *call, **_: sent.append(call))
    give_order(client, running, "announce", text="<b>Five</b>\nminutes")
    message = {"type": "announcement", "text": "<b>Five</b> minutes"}
    assert sent == [([Table.objects.get().pk], message)]
    assert "&lt;b&gt;Five" in client.get(running.get_absolute_url()).text


def test_the_audit_log_cannot_be_edited(client, running):
    give_order(client, running, "ruling", kind="Misdeal", reason="Card burned")
    assert running.acts.first().detail == "kind: Misdeal"
    for change in (Act.objects.all().delete, lambda: Act.objects.update(reason="")):
        with pytest.raises(IntegrityError, match="cannot be changed"), transaction.atomic():
            change()


def test_the_control_room_shows_clocks_absences_and_what_is_stuck(client, running, clock):
    page = client.get(desk_url("control", running)).text
    assert "1 table of the Final to finish" in page
    assert "Stuck" not in page
    assert Table.objects.get().seed not in page
    Table.objects.update(error="KeyError")
    Event.objects.update(error="ValueError: odd")
    page = client.get(desk_url("control", running)).text
    assert "Stuck: KeyError" in page
    assert "ValueError: odd" in page


def test_a_pause_holds_a_table_that_is_still_gathering(client, event, clock):
    give_order(client, event, "start")
    lifecycle.advance(event.pk)
    give_order(client, event, "pause")
    clock.advance(3600)
    sweep.sweep()
    assert Table.objects.get().status == "gathering"
    assert "Stuck" not in give_order(client, event, "resume").text
    clock.advance(3600)
    assert 'error">Stuck' in client.get(desk_url("control", event)).text


def test_the_control_room_ends_with_the_prizes_still_to_hand_over(client, director, clock):
    event = room_event(director, 6)
    assert "waits for you to start dealing" in client.get(desk_url("control", event)).text
    play_round(event, clock, director)
    page = client.get(desk_url("control", event)).text
    assert "39.00" in page
    assert "to pay or collect from, under Cash owed: 2" in page


def test_cancelling_a_weekly_event_says_that_next_week_goes_ahead(client, director):
    event = make_event(repeats_weekly=True)
    assert "Only this week" in client.get(desk_url("act", event, "cancel")).text
    give_order(client, event, "cancel")
    assert event.successor.status == "open"


@pytest.mark.parametrize("order", ["refuse", "disqualify"])
def test_nobody_is_removed_from_a_cancelled_event(client, event, order):
    give_order(client, event, "cancel")
    query = f"?entry={event.entries.first().pk}"
    assert "The event was cancelled." in give_order(client, event, order, query).text


def test_B8_an_event_ends_even_if_its_only_finalist_is_disqualified(client, director, clock):
    event = room_event(director, 7)
    for match in progress.current_round(event.bracket).matches.all():
        lines = [line._replace(out="no_show") for line in by_seat(match)]
        lines[0] = lines[0]._replace(out="" if match.number == 1 else "no_show")
        scorekeeping.enter(event.pk, match.pk, 0, lines, director)
    end_break(event, clock)
    query = f"?entry={event.entries.get(user=match_of(event, 2).berths.get().entrant.user).pk}"
    assert "only finalist" in client.get(desk_url("act", event, "disqualify") + query).text
    give_order(client, event, "disqualify", query)
    play_round(event, clock, director)
    assert (event.status, audit_problems()) == ("cancelled", [])
