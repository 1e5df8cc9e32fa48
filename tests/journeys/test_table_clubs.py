"""The table page with a club's settings: eight seats, changing limits and no cut."""

import pytest
from playwright.sync_api import expect

from tables.models import Seat, Table
from tests.journeys.test_table_layout import assert_readable
from tests.support.browser import PHONE
from tests.support.table_page import await_turn, expect_logged, press, seat, wager

pytestmark = pytest.mark.browser

# Seat 1 is dealt eights to split three times. The bots, on 20, will stand.
FOUR_HANDS = "8S TS TH TD TC JS JH JD 6D 8H QS QH QD QC KS KH KD 9D 8C 8D 2S 3S 5S 9S 4H 4C 3D"


def test_e16_eight_seats_with_four_split_hands_fit_every_screen(sit_down):
    limits = [{"hand": 12, "min_bet": 1_000, "max_bet": 50_000}]
    _, ada, ben = sit_down(FOUR_HANDS, bots=6, table_size=8, limits_from=limits, viewport=PHONE)
    wager(ada, 5000)
    wager(ben, 5000)
    press(ada, "Split", "Split", "Split", "Hit", "Hit", "Stand", "Stand", "Hit", "Stand")
    await_turn(ada)
    expect(seat(ada, 1).locator(".total")).to_have_text([f"Total {n}" for n in (18, 17, 16, 11)])
    expect(ben.locator(".seat[data-slot=right4]")).to_have_attribute("data-seat", "1")
    for page in (ada, ben):
        assert_readable(page)


def test_e5_a_lone_player_plays_for_a_score_under_rising_limits(sit_down):
    def with_a_goal_and_a_power_chip(page):
        Table.objects.update(goal="Top 5 overall go on")
        Seat.objects.update(extra_power_chips=1)

    rules = {"hands": 2, "blackjack_pays": "2:1", "face_down_doubles": "never"}
    table, ada = sit_down(
        "AS 9H KS 8D TS 9C 5H 8C KD",
        names=["Ada"],
        format="cruise",
        cuts=[],
        limits_from=[{"hand": 2, "min_bet": 400, "max_bet": 600}],
        prepare=with_a_goal_and_a_power_chip,
        **rules,
    )
    expect(ada.locator("#facts")).to_contain_text("Top 5 overall go on")
    expect(ada.locator("#limits")).to_have_text("Bets 5 to 200 before hand 2")
    expect(ada.locator("#moments")).to_contain_text("Whoever has under 400 is then out")
    expect(ada.locator("#felt-print")).to_contain_text("Blackjack pays 2 to 1")
    wager(ada, 150)
    expect(ada.locator("#question")).to_have_text("Bet 150? You would have only 350 left.")
    press(ada, "Yes, all in", "Stand")
    expect_logged(ada, "You won 300 with blackjack")
    expect_logged(ada, "Your turn: bet 400 to 600")
    press(ada, "Bet 400", "Swap")
    await_turn(ada)
    ada.keyboard.press("2")
    press(ada, "Stand")
    expect(ada.locator("#result-title")).to_have_text("Your score is 1,200 chips")
    expect(ada.locator("#places")).to_have_text("1,200 Ada")

    ada.goto(f"{table.get_absolute_url()}replay/#hand-1")
    expect(ada.locator("#limits")).to_have_text("Bets 400 to 600")
    ada.goto(f"{table.get_absolute_url()}check/")
    expect(ada.get_by_text("bought 1 Power Chip")).to_contain_text("Ada")
