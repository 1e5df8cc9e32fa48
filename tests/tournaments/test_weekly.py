"""Weekly events in the hours that the clocks skip and repeat."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.urls import reverse

from tests.support.desk import give_order, member
from tests.support.events import go_to, make_event
from tests.support.forms import resend
from tournaments.events import terms

pytestmark = pytest.mark.usefixtures("db", "clock")


def weekly(zone, *wall, **settings):
    start = datetime(2030, *wall, tzinfo=ZoneInfo(zone))
    return make_event(starts_at=start, time_zone=zone, repeats_weekly=True, **settings)


def next_week(event, clock):
    go_to(event, clock, terms.closes_at(event))
    return event.successor


def on_the_wall(event):
    return f"{event.starts_at.astimezone(event.zone):%d %H:%M}"


@pytest.fixture
def director(client):
    client.force_login(user := member("Director"))
    return user


def edit(client, event, **typed):
    page = client.get(reverse("admin:tournaments_event_change", args=[event.pk]))
    answer = resend(client, page, **typed)
    event.refresh_from_db()
    return answer


@pytest.mark.parametrize(
    ("zone", "first", "later"),
    [
        ("Europe/London", (3, 24, 1, 30), ["31 02:30", "07 01:30", "14 01:30"]),
        ("Europe/London", (10, 20, 1, 30), ["27 01:30", "03 01:30", "10 01:30"]),
        ("Australia/Lord_Howe", (9, 29, 2, 15), ["06 02:45", "13 02:15", "20 02:15"]),
        ("America/Nuuk", (3, 23, 23, 30), ["31 00:30", "06 23:30", "13 23:30"]),
    ],
)
def test_the_usual_time_outlasts_a_clock_change(clock, zone, first, later):
    event = weekly(zone, *first)
    assert [on_the_wall(event := next_week(event, clock)) for _ in later] == later


def test_the_usual_time_outlasts_an_edit_and_a_delay_in_that_week(client, director, clock):
    skipped = next_week(weekly("Europe/London", 3, 24, 1, 30, director=director), clock)
    assert edit(client, skipped, venue="Deck").status_code == 302
    give_order(client, skipped, "delay", minutes=20)
    assert on_the_wall(skipped.successor) == "07 01:30"


def test_a_time_that_the_director_sets_in_that_week_is_the_new_one(client, director, clock):
    skipped = next_week(weekly("Europe/London", 3, 24, 1, 30, director=director), clock)
    edit(client, skipped, starts_at_1="20:00")
    assert on_the_wall(next_week(skipped, clock)) == "07 20:00"


@pytest.mark.parametrize("hour_in_utc", [0, 1])
@pytest.mark.parametrize("closed", [False, True])
def test_an_event_in_a_repeated_hour_can_be_saved(client, director, clock, hour_in_utc, closed):
    start = datetime(2030, 10, 27, hour_in_utc, 30, tzinfo=UTC)
    times = {"starts_at": start, "closes_at": start - timedelta(minutes=10)}
    event = make_event(**times, time_zone="Europe/London", director=director, in_person=True)
    if closed:  # Its times are then locked.
        go_to(event, clock, event.closes_at)
    assert edit(client, event, venue="Deck").status_code == 302
    assert {name: getattr(event, name) for name in times} == times
    assert event.acts.get().detail == "venue: none → Deck"


def test_a_new_time_in_a_repeated_hour_is_still_refused(client, director, clock):
    repeated = next_week(weekly("Europe/London", 10, 20, 1, 30, director=director), clock)
    assert "may be ambiguous" in edit(client, repeated, starts_at_1="01:45").text
