"""The keyboard, prepared bets, and the guards against slips."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE
from tests.support.table_page import (
    await_turn,
    expect_logged,
    expect_stacks,
    keys,
    moves_of,
    press,
    seat,
    wager,
)

pytestmark = pytest.mark.browser


def test_a_table_can_be_played_from_the_keyboard_and_the_log(sit_down):
    table, ada, ben = sit_down("8S TH AD 8H 6H 7D 3C 9C 2C TC", hands=1)
    expect(ada.get_by_role("log", name="Table log")).to_contain_text(
        "Your turn: bet 500 to 25,000. You have 25,000."
    )
    expect(ada.locator("#prompt")).to_be_focused()
    keys(ada, "2", "2", "0", "0", "x", "Enter")
    keys(ben, "ArrowUp", "Enter")
    expect_logged(ada, "Ben got a 10 and a 6 (16).Dealer shows an ace.")
    keys(ada, "1", "0", "0", "Enter")
    keys(ben, "n")
    expect_logged(ada, "an 8 and an 8 (16) against an ace. You may hit, stand, double, split")
    keys(ada, "p", "d", "Escape", "d", "ArrowDown", "Enter", "h", "s")
    keys(ben, "r", "y")
    expect_logged(ada, "Dealer turned over a 7 (18).You won 5,400 with 20 and 20.")
    expect_logged(ada, "The table is over: 1st You, 2nd Ben.")
    assert moves_of(table, 1) == [
        "bet 2000 secret",
        "insure 100",
        "split",
        "double 1500",
        "hit",
        "stand",
    ]
    assert moves_of(table, 2) == ["bet 1000", "decline", "surrender"]


def test_a_bet_can_be_prepared_and_a_bad_amount_is_explained(sit_down):
    _, ada, ben = sit_down("TS 9H TD 6S 9D 7C")
    ben.get_by_role("button", name="5K chip").click()
    ben.get_by_role("button", name="1K chip").click()
    ben.get_by_role("button", name="Bet 6,000 on my turn").click()
    for typed, answer in [
        ("lots", "Type a number"),
        ("499", "At least 500"),
        ("26k", "At most 25,000"),
    ]:
        ada.get_by_label("Amount", exact=True).fill(typed)
        expect(ada.get_by_role("button", name=answer)).to_be_disabled()
    ada.get_by_label("Amount slider").fill("7500")
    press(ada, "Bet 7,500")
    expect(seat(ada, 2).locator(".stake b")).to_have_text("6,000")


def double_tap(page, name):
    """Two separate taps on one spot, the second however late."""
    await_turn(page)
    box = page.get_by_role("button", name=name).bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        await_turn(page)


def back_out(page):
    if page.locator("#question").is_visible():
        press(page, "No, go back")


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_no_stray_key_or_double_tap_surrenders_or_goes_all_in(sit_down, viewport):
    table, ada, ben = sit_down("4S 9H TD 4D 9D 7C 2C 3C", viewport=viewport)
    double_tap(ada, "All in")
    back_out(ada)
    double_tap(ada, "Bet 25,000")
    back_out(ada)
    keys(ada, "Enter", "Enter", "Space")
    expect(ada.locator("#question")).to_have_text("Bet 25,000? You would have no chips left.")
    keys(ada, "Escape")
    wager(ada, 12_500)
    wager(ben, 500)

    for name in ("Surrender", "Split"):  # The split would take her last chip.
        double_tap(ada, name)
        back_out(ada)
    keys(ada, "y", "r", "r", "Enter", "s", "n")
    ada.get_by_label("Message").press_sequentially("hurry")
    ada.get_by_role("button", name="Hit").dblclick(delay=100)
    expect(ada.locator("#prompt")).to_have_text("Your turn: 10 against a 10")
    press(ada, "Stand")
    press(ben, "Stand")
    expect_stacks(ada, 12_500, 25_500)
    assert moves_of(table, 1) == ["bet 12500", "hit", "stand"]

    wager(ben, 500)
    expect(ada.get_by_role("button", name="Bet 500", exact=True)).to_be_visible()
    press(ada, "All in 12.5K", "Yes, all in")
    expect_logged(ben, "Ada bet 12,500.You got")


def test_a_tap_just_after_a_move_is_not_taken_for_the_next_move(sit_down, settings):
    settings.CUTCARD_PACE = 0.05  # At no pace at all, the controls never hold off.
    table, ada, ben = sit_down("2S 9H TD 3D 9D 7C 2C 3C")
    wager(ada, 500)
    wager(ben, 500)
    await_turn(ada)
    # With the page's timers held, the second press comes too soon however slow the machine is.
    ada.evaluate("""() => {
        const start = window.setTimeout;
        const held = [];
        window.setTimeout = (...timer) => held.push(timer);
        window.releaseTimers = () => {
            window.setTimeout = start;
            for (const timer of held) start(...timer);
        };
    }""")
    ada.keyboard.press("h")
    expect(ada.locator("#prompt")).to_have_text("Your turn: 7 against a 10")
    ada.keyboard.press("h")
    ada.evaluate("releaseTimers()")
    press(ada, "Stand")
    await_turn(ben)
    assert moves_of(table, 1) == ["bet 500", "hit", "stand"]
