"""Admin's home: each member of staff's day."""

import re
from datetime import timedelta

import pytest

from benchmarks import past, staging
from config.setup import regional
from tests.support.counting import sqlite_steps
from tests.support.desk import give_order, member, play_round, room_event
from tests.support.events import make_event
from tests.support.people import make_user
from tournaments.desk import day
from tournaments.events import editing
from tournaments.models import Assignment, Event
from tournaments.money import cash


def names(listed):
    return [row.event.name for row in listed.rows]


def first_row(user):
    row = day.of(user).running.rows[0]
    return [need.words for need in row.needs], [link.label for link in row.links]


def test_events_are_sorted_into_tonight_coming_and_drafts_by_the_venues_clock(
    director, client, clock
):
    regional.choose(currency="PLAY", time_zone="America/New_York")  # It is 13:00 there.
    for name, hours in (("Tomorrow", 17), ("After midnight", 15), ("Tonight", 6)):
        make_event(name=name, starts_at=clock.now + timedelta(hours=hours))
    editing.create(name="<b>Idea</b>", format="cruise", starts_at=clock.now + timedelta(days=9))
    page = client.get("/admin/")
    found = page.context["day"]
    assert names(found.today) == ["Tonight", "After midnight"]
    assert (names(found.coming), names(found.drafts)) == (["Tomorrow"], ["<b>Idea</b>"])
    assert "<b>Idea" not in page.text
    assert page.text.index("New event") < page.text.index("Tonight") < page.text.index("Records")


def test_each_role_is_told_what_it_can_do_and_every_link_opens(director, client):
    event = room_event(director, 4)
    cashier, keeper = member("Cashier"), member("Scorekeeper")
    assert first_row(director) == (
        ["The players are seated, and wait for you to start dealing."],
        ["Control room", "Scores"],
    )
    assert first_row(keeper) == ([], ["Scores"])
    give_order(client, event, "start")
    assert first_row(keeper) == (["1 table to score."], ["Scores"])
    assert first_row(cashier) == ([], ["Players"])
    make_event(in_person=True, director=director)
    root = make_user("Root", staff=True, is_superuser=True)
    for user in (root, director, cashier, keeper):
        client.force_login(user)
        page = client.get("/admin/")
        assert ("New event" in page.text) == (user in (root, director))
        content = page.text.partition('class="desk home"')[2]
        for address in set(re.findall(r'href="(/[^"]*)"', content)):
            assert client.get(address, follow=True).status_code == 200, (user, address)


def test_staff_see_only_their_own_events_and_cannot_run_one_that_they_play_in(director, client):
    own, other = (room_event(director, 4, name=name) for name in ("Own", "Other"))
    Assignment.objects.create(user=(keeper := member("Scorekeeper")), event=own)
    assert names(day.of(keeper).running) == ["Own"]
    staging.put_in(other, [playing := member("Director", "Playing")], 99)
    assert first_row(playing) == ([], ["You play in it"])
    client.force_login(make_user("Bare", staff=True))
    page = client.get("/admin/").text
    assert "no role at events" in page
    assert "Other" not in page


def test_what_is_stuck_is_never_left_out(director, monkeypatch):
    monkeypatch.setattr(day, "SHOWN", 1)
    stuck, _ = (room_event(director, 4, name=name) for name in ("Stuck", "Fine"))
    Event.objects.filter(pk=stuck.pk).update(error="No")
    running = day.of(director).running
    assert (names(running), running.more) == (["Stuck"], 1)
    assert running.rows[0].needs[0].is_fault


def test_a_room_whose_time_has_come_waits_for_its_director(director, clock):
    event = room_event(director, 4, start=False)
    clock.now = event.starts_at
    needs = day.of(director).today.rows[0].needs
    assert "waits for you to start it" in needs[-1].words


def test_prizes_and_refunds_are_owed_until_they_are_paid(director, client, clock):
    played, cancelled = room_event(director, 4), room_event(director, 3, start=False)
    give_order(client, played, "start")
    play_round(played, clock, director)
    give_order(client, cancelled, "cancel")
    assert [one[:3] for one in day.of(director).debts] == [
        (cancelled, 33_00, 0),
        (played, 40_00, 0),
    ]
    assert "33.00 to pay out" in client.get("/admin/").text
    assert day.of(member("Scorekeeper")).debts == []
    for entry in played.entries.filter(prize__gt=0):
        cash.settle(played.pk, entry.pk, entry.prize, cash.latest(entry), by=director)
    clock.advance(365 * 24 * 3600)
    assert [one.event for one in day.of(director).debts] == [cancelled]


@pytest.mark.sqlite
def test_its_work_does_not_grow_with_finished_events(director, client, clock):
    event = room_event(director, 4)
    give_order(client, event, "start")
    play_round(event, clock, director)
    original = past.last_keys()
    make_event()
    steps = []
    for copies in (day.MOST_ROOMS_SEARCHED, 2000):
        past.copy(original, copies)
        steps.append(sqlite_steps(lambda: day.of(director)))
    assert steps[1] <= 1.05 * steps[0]
