"""The settings page shows what the chosen structure needs, and its lists grow."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.desk import member
from tests.support.events import make_event

pytestmark = pytest.mark.browser


def test_an_organiser_sets_sessions_and_a_leaderboard(visit):
    director = member("Director")
    event = make_event(director=director)
    page = visit(reverse("admin:tournaments_event_change", args=[event.pk]), director, PHONE)
    page.get_by_text("Tables, sessions and re-entry").click()
    minutes = page.get_by_label("Minutes after the start", exact=True)
    expect(minutes).to_have_count(1)
    expect(minutes).to_be_hidden()
    expect(page.get_by_label("Attempts each")).to_be_hidden()

    page.get_by_label("First round is played").select_option("fixed")
    page.get_by_label("Sell re-entries").check()
    page.get_by_label("Attempts each").fill("3")
    minutes.fill("0")
    for time in ("30", "60"):
        page.get_by_role("button", name="Add a row").click()
        page.keyboard.type(time)
    page.get_by_role("button", name="Remove").nth(1).click()
    page.get_by_label("Prizes are").select_option("list")
    page.get_by_label("Places", exact=True).fill("3")
    page.get_by_label("Item", exact=True).fill("A pen")
    expect(page.get_by_text("1st–3rd")).to_be_visible()
    assert_fits(page)
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()

    page.get_by_role("link", name="Plan and prizes").first.click()
    first = page.get_by_role("group", name="Round 1")
    first.get_by_label("Played as").select_option("leaders")
    expect(first.get_by_label("Go on from each table")).to_be_hidden()
    first.get_by_label("Places on the leaderboard").fill("5")
    page.get_by_role("button", name="Save the plan").click()
    expect(page.get_by_text("The plan is saved.")).to_be_visible()
    assert_fits(page)
    assert_accessible(page)
    event.refresh_from_db()
    assert event.prizes == [{"places": [{"item": "A pen", "count": 3}]}]
    assert event.sessions == [{"minutes": 0}, {"minutes": 60}]
    assert (event.reentry, event.stages[0]["leaders"]) == ({"attempts": 3}, 5)
