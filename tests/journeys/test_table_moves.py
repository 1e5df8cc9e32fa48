"""Every move of each format, made through the page. Ada has seat 1 and Ben seat 2."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, assert_fits
from tests.support.table_page import expect_logged, expect_stacks, press, seat, wager

pytestmark = [
    pytest.mark.browser,
    pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"]),
]


def test_elimination_with_a_secret_surrender_a_small_double_and_a_playoff(sit_down, viewport):
    _, ada, ben = sit_down(
        "TS 5H TD 6S 6H 9D 2C",
        "TS 5H TD 8S 4H 8D 9C",
        "TS TH TD 9S 7H 8D",
        "TS TH TD 8S 8H 8D",
        hands=2,
        viewport=viewport,
    )
    wager(ada, 3000, special=True)
    expect(seat(ben, 1).locator(".stake b")).to_have_text("Secret")
    expect(seat(ben, 1).get_by_label("Holds 1 Secret Bet")).to_have_count(0)
    expect(seat(ada, 2).get_by_label("Holds 1 Secret Bet")).to_be_visible()
    press(ben, "1K chip", "Bet 1,000")
    press(ada, "Surrender", "Yes, surrender")
    expect_logged(ben, "Ada stood or surrendered in secret.")
    press(ben, "Double", "Half 500", "Double 500")
    expect(ben.locator("#moments")).to_contain_text("bet 3,000 and surrendered")
    expect_stacks(ada, 23_500, 23_500)

    press(ben, "Last 1K", "Bet 1,000")
    press(ada, "Min 500", "Bet 500")
    press(ben, "Stand")
    press(ada, "Hit", "Stand")

    # Both pushed on 18, so first place is played off.
    expect(ada.locator("#hand-number")).to_have_text("Playoff hand 1 of 2")
    expect(ada.locator("#moments")).to_contain_text("tied for 1st place: 2 hands")
    expect_stacks(ada, 10_000, 10_000)
    for first, second in ((ada, ben), (ben, ada)):
        wager(first, 500)
        wager(second, 500)
        press(first, "Stand")
        press(second, "Stand")
    expect(ada.locator("#result-title")).to_have_text("You won this table")
    expect(ben.locator("#result-title")).to_have_text("You finished 2nd")
    assert_fits(ada)


def test_cruise_with_insurance_for_less_four_split_hands_and_a_count(sit_down, viewport):
    _, ada, ben = sit_down(
        "8S AH AD 8H KH 7D 8C 8D 3S 9S TC 2H TH 5C KC",
        format="cruise",
        count_after=[1],
        viewport=viewport,
    )
    wager(ada, 20)
    wager(ben, 10)
    wager(ada, 2.5)
    expect(seat(ben, 1)).to_contain_text("Insured 2.5")
    press(ben, "No insurance")

    press(ada, "Split", "Split", "Split")
    expect(seat(ben, 1).locator(".hand")).to_have_count(4)
    press(ada, "Double", "Double 20")
    expect(seat(ada, 1).get_by_label("face-down card")).to_be_visible()
    press(ada, "Stand", "Hit", "Stand", "Hit")
    expect(seat(ben, 1).locator(".total")).to_have_text(
        ["Total ?", "Total 18", "Total 20", "Total 23"]
    )
    press(ben, "Stand")

    # Against 18: the double wins 40, then a push, a win and a bust; the insurance is lost.
    expect_stacks(ben, 537.5, 515)
    expect(ada.locator("#moments")).to_contain_text("Count after hand 1")
    assert_fits(ada)


def test_series_with_a_swap_and_previewed_doubles(sit_down, viewport):
    _, ada, ben = sit_down(
        "TS 5H TD 6S 6H 8D QC 2C 9C" + " 6C TH TC 5D 7H 8C 9D",
        format="series",
        power_chips=2,
        knockout_cards=0,
        viewport=viewport,
    )
    wager(ada, 2000)
    wager(ben, 3000)
    expect(seat(ben, 1).get_by_label("face-down card")).to_be_visible()
    press(ada, "Swap", "6 of spades")
    expect(ada.locator("#prompt")).to_have_text("Your turn: 20 against a 10")
    press(ada, "Stand")
    press(ben, "Double")
    ben.get_by_role("checkbox", name="Power Chip").check()
    press(ben, "Double 3,000")
    expect(ben.locator("#preview-card").get_by_label("2 of clubs")).to_be_visible()
    press(ben, "Redraw")
    expect_stacks(ada, 102_000, 106_000)

    wager(ben, 1000)
    wager(ada, 1000)
    press(ada, "Double")
    ada.get_by_role("checkbox", name="Power Chip").check()
    press(ada, "Double 1,000")
    press(ada, "Keep")
    press(ben, "Surrender", "Yes, surrender")
    expect_stacks(ben, 104_000, 105_500)
    expect(seat(ben, 1).locator(".token")).to_have_count(0)
    expect(seat(ada, 2).get_by_label("Holds 1 Power Chip")).to_be_visible()
    assert_fits(ada)
