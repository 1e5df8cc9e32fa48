import pytest
from playwright.sync_api import expect

from core import clock
from tests.journeys.test_sit_and_go import sign_up
from tests.support.browser import DESKTOP, PHONE, assert_accessible, assert_fits
from tests.support.events import enter_all, funded_users, make_event, played_event
from tests.support.people import make_user
from tournaments.entries import entering

pytestmark = pytest.mark.browser

HOSTILE = "<img src=x onerror=alert(1)>"


def press(page, name, then):
    page.get_by_role("button", name=name).click()
    expect(page.locator(".your-part h2")).to_have_text(then)


def test_from_sign_up_through_the_waitlist_to_the_statement(visit):
    event, seated = make_event(capacity=2), funded_users(2)
    enter_all(event, seated)
    page = visit(event.get_absolute_url(), viewport=PHONE)
    sign_up(page, "Ada")
    press(page, "Join the waitlist", then="You’re on the waitlist")
    entering.withdraw(event.pk, seated[0])
    expect(page.locator(".your-part h2")).to_have_text("A seat is yours if you want it")
    press(page, "Enter for 11.00", then="You’re in")
    expect(page.locator("[data-balance]")).to_have_text("989.00")
    press(page, "Withdraw and get a refund", then="Take a seat")
    page.get_by_role("link", name="your wallet").click()
    expect(page.locator("[data-balance]").first).to_have_text("1,000.00")
    for line in ("Entry to Friday Night", "Withdrew from Friday Night"):
        expect(page.get_by_role("main")).to_contain_text(line)


def test_pages_are_accessible_and_fit_with_hostile_names(request, transactional_db):
    name = HOSTILE + "W" * 70
    with clock.manual(clock.after(-3 * 24 * 3600)) as time:
        finished = played_event(time, 2, name=name)
    user = make_user(HOSTILE)
    finished.entries.filter(place=1).update(user=user)
    event = make_event(name=name, format="series", description=name, director=make_user("W" * 30))
    enter_all(event, [user, make_user("مرحبا")])
    make_event(name=name, sit_and_go=True, capacity=6)
    page = request.getfixturevalue("visit")("/", user)
    home = event.get_absolute_url()
    for path in ("/", home, f"{home}rules/", "/my/", f"/players/{user.pk}/"):
        page.goto(path)
        expect(page.get_by_role("main")).to_contain_text(HOSTILE)
        for viewport in (PHONE, DESKTOP):
            page.set_viewport_size(viewport)
            assert_fits(page)
            assert_accessible(page)
