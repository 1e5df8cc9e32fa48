"""A full table with awkward names fits every screen, and is accessible in both themes."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, assert_accessible, assert_fits
from tests.support.table_page import await_turn, press, seat, take_turn, wager

pytestmark = pytest.mark.browser

SHORT_PHONE = {"width": 360, "height": 640}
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
    for viewport in (SHORT_PHONE, DESKTOP, PHONE):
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
