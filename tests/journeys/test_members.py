import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.desk import desk_url, member
from tests.support.events import make_event
from tests.tournaments.members.conftest import guest

pytestmark = pytest.mark.browser


def test_a_regular_is_found_by_name_and_by_card_and_merged(visit):
    zoe, again = guest("Zoë Ray", member_number="00123"), guest("Zoe Ray", phone="555 0142")
    event = make_event(in_person=True, director=member("Director"))
    page = visit(desk_url("sell", event), member("Cashier"), PHONE)
    keys = page.keyboard
    keys.type("zoe")
    expect(page.get_by_role("link", name="Enter (11.00)")).to_have_count(2)
    assert_fits(page)
    assert_accessible(page)
    keys.press("Escape")
    keys.type(";00123?\n")
    expect(page.get_by_role("link", name="Enter (11.00)")).to_be_focused()
    keys.press("Enter")
    page.wait_for_url("**/walk-in/*")
    expect(page.get_by_role("button", name="Confirm")).to_be_focused()
    keys.type(";00999?\n")  # The next guest's card confirms nothing.
    page.get_by_label("Phone").fill("555 0199")
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("Zoë Ray is entered")).to_be_visible()

    page.get_by_role("link", name="Members").click()
    page.get_by_role("searchbox").fill("5550199")
    expect(page.get_by_role("link", name="Zoe Ray")).to_have_count(0)
    page.get_by_role("link", name="Zoë Ray").click()
    assert_accessible(page)
    page.get_by_role("link", name="Preview a merge").click()
    assert_fits(page)
    page.get_by_role("button", name="Merge them").click()
    expect(page.get_by_text("The two records are now one")).to_be_visible()
    assert (list(zoe.duplicates.all()), event.entries.get().user) == ([again], zoe)
