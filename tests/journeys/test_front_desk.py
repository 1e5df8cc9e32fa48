import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.events import make_event
from tests.support.people import make_staff
from tests.tournaments.desk.front import rooms
from tournaments.staff import roles

pytestmark = pytest.mark.browser


@pytest.fixture
def event(transactional_db):
    director = make_staff("Dora", roles.VIEW, roles.WORK_DESK, roles.DIRECT)
    return make_event(in_person=True, director=director, venue="Deck 5", rules={})


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def test_a_cashier_fills_a_room_from_a_phone(visit, event):
    page = visit(f"/admin/tournaments/event/{event.pk}/players/", event.director, PHONE)
    page.get_by_role("link", name="Import entrants").click()
    content = f"Guest;DOB\r\nZoë Ray;03/04/1980\r\n{'W' * 40};\r\n".encode("cp1252")
    page.get_by_label("File").set_input_files(
        {"name": "guests.csv", "mimeType": "text/csv", "buffer": content}
    )
    press(page, "Preview")
    page.get_by_label("Day first: 3 April 1980").check()
    press(page, "Update preview")
    expect(page.get_by_role("row", name="Zoë Ray")).to_contain_text("3 Apr 1980")
    assert_fits(page)
    press(page, "Confirm import")
    page.get_by_role("link", name="Register a walk-in").click()
    page.get_by_label("Name").fill("Bo")
    press(page, "Confirm: I took 11.00 in cash")
    page.get_by_role("link", name="Players", exact=True).click()
    row = page.get_by_role("row", name="Zoë Ray")
    press(row, "Check in")
    expect(page.get_by_text("2 of 3 checked in")).to_be_visible()
    row.get_by_role("link", name="Sell add-on (5.00)").click()
    press(page, "Confirm: I took 5.00")
    expect(page.get_by_text("Zoë Ray has the add-on")).to_be_visible()
    assert_fits(page)
    assert_accessible(page)
    page.get_by_role("link", name="Back to players").click()
    expect(row).to_contain_text("Add-on, round 1")
    assert_fits(page)
    assert_accessible(page)
    row.get_by_role("link", name="Remove").click()
    page.get_by_label("Reason").fill("Had to leave")
    press(page, "Remove, and hand back 16.00")
    expect(page.get_by_text("1 of 2 checked in")).to_be_visible()


def test_sheets_take_the_same_pages_on_A4_and_letter(visit, event):
    rooms.fill(event, [f"Maximiliana Featherstonehaugh-Woolley {n}" for n in range(23)])
    rooms.seat(event)
    rooms.play_out(event)
    page = visit(f"/admin/tournaments/event/{event.pk}/print/", event.director)
    expected = {
        "Seating by name": 1,
        "Seating by table": 1,
        "Table cards": 4,
        "Count sheets": 4,
        "Rules sheet": 1,
        "Prize sheet": 1,
    }
    for label, pages in expected.items():
        page.get_by_role("link", name=label).last.click()
        page.wait_for_url(re.compile(r"/print/\w+/"))
        if label == "Count sheets":
            columns = page.get_by_role("table").first.get_by_role("columnheader")
            expect(columns).to_contain_text(["After hand 15", "After hand 19", "Final stack"])
        for paper in ("A4", "Letter"):
            printed = len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))
            assert (label, paper, printed) == (label, paper, pages)
        page.go_back()


def test_a_queue_is_served_by_keyboard_alone(visit):
    director = make_staff("Dora", roles.VIEW, roles.WORK_DESK, roles.DIRECT)
    extras = [{"name": "Mulligan", "price": 1_000_00, "to": "pool"}]
    event = make_event(in_person=True, director=director, sessions="as_they_fill", extras=extras)
    page = visit(f"/admin/tournaments/event/{event.pk}/sell/", director, PHONE)
    keys, search = page.keyboard, page.get_by_role("searchbox")

    def enter_on(control):
        expect(control).to_be_focused()
        with page.expect_navigation():
            keys.press("Enter")

    expect(search).to_be_focused()
    keys.type("Zoë Ray")
    enter_on(search)
    enter_on(page.get_by_role("link", name="Enter Zoë Ray as a new player (11.00)"))
    expect(page.get_by_label("Name")).to_be_focused()
    for key in ("Tab", "Tab", "Space", "Tab"):
        keys.press(key)
    assert_fits(page)
    assert_accessible(page)
    enter_on(page.get_by_role("button", name="Confirm: I took 1,011.00"))
    expect(page.get_by_role("region", name="Slip")).to_contain_text(
        re.compile(r"Seat \d.*1,011", re.S)
    )
    assert_fits(page)
    assert_accessible(page)
    receipt = page.pdf(width="80mm", height="120mm")
    assert len(re.findall(rb"/Type /Page\b", receipt)) == 1
    keys.type("zoe")
    enter_on(search)
    expect(page.get_by_role("link", name="Sell add-on (5.00)")).to_be_focused()
    keys.press("ArrowDown")
    expect(page.get_by_role("link", name="as a new player")).to_be_focused()
    keys.type("Bo")
    expect(search).to_have_value("Bo")
