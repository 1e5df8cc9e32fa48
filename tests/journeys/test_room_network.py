"""A new site, from a browser that is on plain http as a room's phones are."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from accounts.models import User
from config.setup import claiming
from tests.support.browser import PHONE, ROOM, assert_accessible, assert_fits
from tests.support.desk import room_event
from tests.support.people import PASSWORD, make_user
from tournaments.running.locking import changing
from tournaments.running.orders import ORDERS
from tournaments.running.orders.order import Target
from venue.models import Venue

pytestmark = pytest.mark.browser


@pytest.fixture
def room(settings, request):
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, ROOM]
    site = request.getfixturevalue("site")
    settings.CUTCARD_SITE_URL = f"http://{ROOM}:{urlsplit(site).port}"
    return settings.CUTCARD_SITE_URL


def test_the_set_up_admins_home_and_the_big_screen_work_over_plain_http(room, visit):
    page = visit(claiming.link(), viewport=PHONE, timezone_id="Europe/Oslo")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    assert page.evaluate("isSecureContext") is False
    expect(page.get_by_label("Time zone")).to_have_value("Europe/Oslo")
    expect(page.get_by_label("Currency")).to_have_value("NOK")
    assert_accessible(page)
    assert_fits(page)
    page.get_by_label("Name of your venue").fill("The Anchor")
    page.get_by_label("Your name").fill("Maeve")
    page.get_by_label("Your email").fill("maeve@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Set up").dblclick()
    expect(page.get_by_text("Your site is ready")).to_be_visible()

    event = room_event(director := User.objects.get(is_staff=True), 4)
    page.goto(f"{room}/admin/")
    expect(page.get_by_text("wait for you to start dealing")).to_be_visible()
    expect(page.get_by_role("link", name=room)).to_be_visible()
    assert_accessible(page)
    assert_fits(page)

    with page.expect_websocket() as opened:
        page.goto(f"{room}/events/{event.slug}/screen/")
    page.get_by_text("This screen may sleep").click()
    expect(page.get_by_text(f"http://127.0.0.1:{urlsplit(room).port}")).to_be_visible()
    with changing(event.pk) as event:
        ORDERS["announce"](Target(event, director)).carry_out({"text": "Supper is served"})
    expect(page.get_by_text("Supper is served")).to_be_visible()
    assert not opened.value.is_closed()
    assert all(url.startswith(room) for url in asked)


def test_a_big_screen_that_may_stay_awake_says_nothing(visit):
    event = room_event(make_user(staff=True), 4)
    page = visit("/")
    page.add_init_script("navigator.wakeLock.request = async () => { window.isAwake = true; }")
    page.goto(f"/events/{event.slug}/screen/")
    page.wait_for_function("() => window.isAwake")
    expect(page.get_by_text("This screen may sleep")).to_be_hidden()


def test_an_open_big_screen_follows_the_venues_colour(visit):
    page = visit(f"/events/{room_event(make_user(staff=True), 4).slug}/screen/")
    shown = "getComputedStyle(document.documentElement).getPropertyValue('--venue').trim()"
    standard = page.evaluate(shown)
    for colour in ("#7a1f3d", ""):
        Venue(colour=colour).save()
        page.wait_for_function(f"(colour) => {shown} === colour", arg=colour or standard)
