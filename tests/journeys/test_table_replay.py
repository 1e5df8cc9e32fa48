"""A practice table played to its end, and a finished table's replay."""

import json
from pathlib import Path

import pytest
from django.db import transaction
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.finished_tables import play_out
from tests.support.people import make_user
from tests.support.table_page import expect_stacks, seat, table_is_over, take_turn
from tests.support.tables import begin, make_table, seat_in_order, stack_shoes

pytestmark = pytest.mark.browser


def test_one_click_starts_the_last_five_hands_against_bots(visit):
    page = visit("/practice/", make_user("Ada"), PHONE)
    assert_fits(page)
    assert_accessible(page)
    form = page.get_by_role("form", name="Elimination")
    form.get_by_role("button", name="Last five hands").click()
    expect(page.locator("#hand-number")).to_have_text("Hand 26 of 30")
    expect(page.locator(".seat .badge")).to_have_text(["bot"] * 3)
    while not table_is_over(page):
        page.wait_for_selector("[data-turn=true][data-ready=true], #result:visible")
        take_turn(page)
    page.get_by_role("link", name="Practise again").click()
    name = "Practice: Elimination, last five hands"
    expect(page.get_by_role("link", name=name, exact=True)).to_be_visible()
    expect(page.get_by_role("link", name=f"Review {name}")).to_be_visible()
    page.get_by_role("link", name="how to play", exact=True).click()
    assert_fits(page)
    assert_accessible(page)


def test_a_replay_steps_by_move_and_by_hand_with_every_card_shown(visit, monkeypatch):
    seat_in_order(monkeypatch)
    stack_shoes(monkeypatch, "5S TH TD 6S 9H 7D 9C", "TS TH TD 8S 9H 8D")
    table = make_table([make_user("<b>Zoë</b>"), make_user("Ｗ" * 40)], hands=2)
    first = ["1 bet 2000 secret", "2 bet 500", "1 double 1000", "2 stand"]
    second = ["2 bet 500", "1 bet 500", "2 stand", "1 stand"]
    with transaction.atomic():
        play_out(begin(table), first, second)
    page = visit(f"{table.get_absolute_url()}replay/", reduced_motion="reduce")
    expect(page.locator("#caption")).to_have_text("The seats are drawn.")

    for _ in range(4):
        page.get_by_role("button", name="Next move").click()
    expect(page.locator("#caption")).to_contain_text("doubled for 1,000")
    expect(seat(page, 1).get_by_label("9 of clubs")).to_be_visible()
    expect(seat(page, 1).locator(".stake b")).to_have_text("3,000")
    expect(page.locator("#dealer").get_by_label("7 of diamonds")).to_be_visible()
    assert page.evaluate("document.getAnimations().length") == 0
    page.keyboard.press("ArrowLeft")
    expect(seat(page, 1).locator(".playing-card")).to_have_count(2)
    page.get_by_role("button", name="Next hand").click()
    expect_stacks(page, 28_000, 25_500)
    expect(page.locator("#chart [data-line] path")).to_have_count(2)
    assert_accessible(page)

    page.get_by_role("button", name="Play").click()
    expect(page.locator("#hand-number")).to_have_text("Hand 2 of 2")
    page.get_by_role("button", name="Pause").click()
    link = page.get_by_role("link", name="Link to this hand").evaluate("(link) => link.href")
    assert link.endswith("/replay/#hand-2")
    phone = visit(link, viewport=PHONE, color_scheme="dark", reduced_motion="reduce")
    expect_stacks(phone, 28_500, 25_500)
    assert_fits(phone)
    assert_accessible(phone)
    phone.locator("#chart svg").click(position={"x": 40, "y": 40})
    expect_stacks(phone, 25_000, 25_000)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download script").click()
    assert json.loads(Path(download.value.path()).read_text())["hands"][0]["moves"] == first
