import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.desk import member
from tests.support.people import PASSWORD
from tournaments.models import Event

pytestmark = pytest.mark.browser


def test_a_director_publishes_a_template_and_a_scorekeeper_joins_by_phone(visit, settings):
    settings.CUTCARD_CURRENCY = "KWD"
    desk = visit("/admin/tournaments/event/new/", member("Director"))
    desk.get_by_role("link", name="Championship").click()
    desk.get_by_label("Buy-in, in KWD").fill("2.5")
    expect(desk.get_by_label("Cash for 1st place")).to_have_attribute("placeholder", "62.500")
    assert_accessible(desk)
    desk.get_by_role("button", name="Publish").click()
    desk.get_by_role("link", name="Staff").click()
    assert Event.objects.get().prizes[0]["places"][0] == {"amount": 62_500}
    desk.get_by_role("button", name="Make an invitation").click()

    phone = visit(desk.locator("#staff-link").get_attribute("href"), viewport=PHONE)
    phone.get_by_label("Your name").fill("Sam")
    phone.get_by_label("Choose a password").fill(PASSWORD)
    assert_fits(phone)
    assert_accessible(phone)
    phone.get_by_role("button", name="Join").click()
    expect(phone.get_by_role("heading", name="Scores")).to_be_visible()
