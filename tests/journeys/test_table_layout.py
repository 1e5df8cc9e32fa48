"""A full table with awkward names fits every screen, and is accessible in both themes."""

import pytest
from django.db import transaction
from playwright.sync_api import expect

from tables import control
from tests.support.browser import DESKTOP, PHONE, assert_accessible, assert_fits
from tests.support.events import make_event
from tests.support.finished_tables import play_out
from tests.support.people import make_user
from tests.support.table_page import await_turn, press, seat, take_turn, wager
from tests.support.tables import begin, make_table, seat_in_order, stack_shoes

pytestmark = pytest.mark.browser

SHORT_PHONE = {"width": 360, "height": 640}
# On either side of the least height that the half-round felt needs.
LOW_WINDOWS = [{"width": 900, "height": height} for height in (544, 560, 576)]
MARKUP, WIDE, RIGHT_TO_LEFT = "<b>Zoë</b>", "Ｗ" * 40, "שלום עולם"
# Seat 1 is dealt eights to split three times. The bots, on 20, will stand.
FOUR_HANDS = "8S TS TH TD TC JS JH 6D 8H QS QH QD QC KS KH 9D 8C 8D 2S 3S 5S 9S 4H 4C 3D"

# What cannot be read: it is off the screen, under something else, or in very small type.
UNREADABLE = """() => [...document.querySelectorAll(
    ".playing-card[data-rank] b, .total, .seat .chips, .stake b, #controls button")]
  .filter((element) => element.checkVisibility())
  .filter((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const shown = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
    const uppermost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    const size = parseFloat(getComputedStyle(element).fontSize);
    return !shown || !element.contains(uppermost) || size < 11;
  })
  .map((element) => element.outerHTML)"""


def assert_readable(page):
    for viewport in (SHORT_PHONE, *LOW_WINDOWS, DESKTOP, PHONE):
        page.set_viewport_size(viewport)
        page.evaluate("scrollTo(0, 0)")
        assert_fits(page)
        assert page.evaluate(UNREADABLE) == [], viewport


def assert_accessible_in_both_themes(page):
    for scheme, viewport in (("dark", DESKTOP), ("light", PHONE)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(viewport)
        assert_accessible(page)


def test_seven_seats_with_four_split_hands_and_hostile_names(sit_down):
    _, zoe, wide, hebrew = sit_down(
        FOUR_HANDS, names=(MARKUP, WIDE, RIGHT_TO_LEFT), bots=4, cuts=[2], viewport=PHONE
    )
    for page, said in ((wide, "Ｍ" * 200), (hebrew, "<img src=x onerror=alert(1)> مرحبا")):
        page.get_by_label("Message").fill(said)
        page.keyboard.press("Enter")
        expect(zoe.locator("#chat-lines")).to_contain_text(said)
    expect(zoe.locator(".seat .player-name")).to_contain_text([MARKUP, WIDE, RIGHT_TO_LEFT])
    assert zoe.locator(".player-name *, #chat-lines img").count() == 0
    expect(seat(zoe, 4).locator(".badge")).to_have_text("bot")
    assert_readable(zoe)
    assert_accessible_in_both_themes(zoe)

    wager(zoe, 5000)
    wager(wide, 12_500, special=True)
    wager(hebrew, 10_000)
    press(zoe, "Split", "Split", "Split", "Hit", "Hit", "Stand", "Stand", "Hit", "Stand")
    await_turn(zoe)
    expect(seat(zoe, 1).locator(".total")).to_have_text([f"Total {n}" for n in (18, 17, 16, 11)])
    for page in (zoe, wide):  # The split hands are at the front for one, and aside for the other.
        assert_readable(page)
    assert_accessible_in_both_themes(zoe)

    for page in (zoe, wide, hebrew):
        await_turn(page)
        assert take_turn(page)
    expect(zoe.locator("#moments")).to_contain_text(WIDE)
    assert_fits(zoe)
    zoe.get_by_role("button", name="Earlier hands").click()
    expect(zoe.locator("#earlier-rows")).to_contain_text(WIDE)
    assert zoe.evaluate("earlier.scrollWidth <= earlier.clientWidth")
    assert_accessible(zoe)


def test_a_chat_line_never_covers_the_prompt(sit_down):
    _, ada, ben = sit_down(viewport=SHORT_PHONE)
    ben.get_by_label("Message").fill("a long line " * 10)
    ben.keyboard.press("Enter")
    covered_at = ada.wait_for_function("""() => {
        const toast = document.getElementById("chat-toast");
        if (!toast.textContent) return null;
        return Array.from({ length: 100 }, (_, step) => step * 10).filter((top) => {
          scrollTo(0, top);
          const [line, controls] = [toast, document.getElementById("controls")].map((element) =>
            element.getBoundingClientRect());
          return line.bottom > controls.top && line.top < controls.bottom;
        });
    }""")
    assert covered_at.json_value() == []


def test_ordinary_names_are_whole_in_a_replays_standings(visit, monkeypatch):
    seat_in_order(monkeypatch)
    stack_shoes(monkeypatch, "TS TH TC TD 9S 7H 9C 8D", "TS TH TD 9S 9H 8D")
    people = [make_user("Hannah Goldberg"), make_user("Bartholomew")]
    table = make_table(people, bots=1, hands=2, chips=100_000, elimination_hands=[1])
    with transaction.atomic():
        first = ["1 bet 25000", "2 bet 500", "3 bet 500", "1 stand", "2 stand", "3 stand"]
        play_out(begin(table), first)
        control.disqualify(table.pk, people[0].pk)
        play_out(table, ["3 bet 500", "1 timeout", "3 stand", "1 timeout"])
    page = visit(f"{table.get_absolute_url()}replay/#hand-1")
    expect(page.locator("#standings")).to_contain_text("Eliminated")
    for viewport in (DESKTOP, LOW_WINDOWS[-1], PHONE):
        page.set_viewport_size(viewport)
        assert_fits(page)
        cut_short = page.locator("#standings .player-name").evaluate_all(
            "(names) => names.filter((name) => name.scrollWidth > name.clientWidth)"
            ".map((name) => name.textContent)"
        )
        assert cut_short == [], viewport


def test_colours_follow_the_system_unless_the_visitor_chooses(visit):
    light, dark = "rgb(246, 243, 236)", "rgb(16, 22, 20)"
    page = visit("/how-to-play/", color_scheme="dark")
    body = page.locator("body")
    expect(body).to_have_css("background-color", dark)
    page.get_by_role("button", name="Light or dark").click()
    expect(body).to_have_css("background-color", light)
    page.emulate_media(color_scheme="light")
    page.get_by_role("button", name="Light or dark").click()
    expect(body).to_have_css("background-color", dark)
    page.get_by_role("button", name="Light or dark").click()
    page.goto(f"{make_event().get_absolute_url()}screen/")
    expect(body).to_have_css("background-color", dark)
