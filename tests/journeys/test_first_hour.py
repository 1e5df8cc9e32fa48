"""From an empty data folder to a posted result, with nothing but the program and its pages.

`.ci/installs` runs this against an installed wheel, by setting CUTCARD_TEST_PROGRAM.
"""

import os
import re
import subprocess
import sys

import pytest
from django.conf import settings
from playwright.sync_api import expect

from config.local_services import free_port
from tests.journeys.test_desk import confirm, follow, post_result, press
from tests.support.browser import DESKTOP, PATIENCE_MS, PHONE, assert_accessible, assert_fits
from tests.support.people import PASSWORD

pytestmark = pytest.mark.browser
OWN_SETTINGS = re.compile("CUTCARD_|DJANGO_|DATABASE_URL|REDIS_URL")


@pytest.fixture
def program(tmp_path):
    """Runs a command of the site, away from the checkout."""
    installed = os.environ.get("CUTCARD_TEST_PROGRAM")
    start = [installed] if installed else [sys.executable, settings.BASE_DIR / "manage.py"]
    variables = {name: value for name, value in os.environ.items() if not OWN_SETTINGS.match(name)}
    variables |= {"CUTCARD_DATA_DIR": str(tmp_path / "site"), "PORT": str(free_port())}
    return lambda command: subprocess.Popen(
        [*start, command], cwd=tmp_path, env=variables, stdout=subprocess.PIPE, text=True
    )


@pytest.fixture
def link(program):
    with program("serve") as server:
        try:
            lines = iter(server.stdout)
            assert any("To set this site up" in line for line in lines)
            yield next(line.strip() for line in lines if line.strip())
        finally:
            server.terminate()


@pytest.fixture
def open_in_a_browser(browser, link):
    errors, pages = [], []

    def open_page(address, viewport):
        pages.append(page := browser.new_page(viewport=viewport, timezone_id="Europe/Dublin"))
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert errors == []


def check(page):
    page.wait_for_load_state()
    assert_accessible(page)
    assert_fits(page)


def set_up(page):
    check(page)
    answers = {"Name of your venue": "The Anchor", "Your name": "Maeve", "Password": PASSWORD}
    for label, text in (answers | {"Your email": "maeve@example.com"}).items():
        page.get_by_label(label).fill(text)
    press(page, "Set up and continue")
    check(page)
    page.get_by_role("link", name="Friends at one table").click()
    page.get_by_label("Buy-in, in EUR").fill("10")
    check(page)
    press(page, "Publish")


def sell(page, name):
    page.get_by_role("searchbox").fill(name)
    page.get_by_role("link", name=f"Enter {name} as a new player").click()
    check(page)
    press(page, "Confirm: I took €10.00 in cash")
    expect(page.get_by_role("region", name="Slip")).to_contain_text("The Anchor")


def test_an_organiser_sets_up_invites_a_scorekeeper_sells_seats_and_has_a_result(
    link, open_in_a_browser, program
):
    set_up(desk := open_in_a_browser(link, DESKTOP))
    for name in ("Ann", "Bob", "Cy"):
        sell(desk, name)
    check(desk)
    expect(open_in_a_browser(link, PHONE).get_by_label("Password")).to_have_count(0)

    follow(desk, "Staff")
    check(desk)
    press(desk, "Make an invitation")
    check(desk)
    phone = open_in_a_browser(desk.locator("#staff-link").get_attribute("href"), PHONE)
    phone.get_by_label("Your name").fill("Sam")
    phone.get_by_label("Choose a password").fill(PASSWORD)
    check(phone)
    press(phone, "Join")

    follow(desk, "Back to the event")
    follow(desk, "Start now")
    confirm(desk)
    check(desk)
    check(phone)
    phone.get_by_role("link", name="table 1").click()
    for name, stack in {"Ann": "300", "Bob": "450", "Cy": "120"}.items():
        phone.get_by_label(name).fill(stack)
    check(phone)
    post_result(phone)

    follow(desk, "Public page")
    follow(desk, "Bracket")
    expect(desk.get_by_role("main")).to_contain_text(re.compile(r"Bob.*450.*Ann.*300", re.DOTALL))
    expect(desk).to_have_title(re.compile("The Anchor"))
    check(desk)
    with program("audit") as audit:
        assert audit.stdout.read().startswith("All agree")
