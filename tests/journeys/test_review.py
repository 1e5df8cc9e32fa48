"""From a lost practice table, through its review, to a retry."""

import pytest
from playwright.sync_api import expect

from study.jobs import working
from tables.loading import table_key
from tables.models import Table
from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.people import make_user
from tests.support.reviews import ONE_BET
from tests.support.table_page import await_turn, press, seat, table_is_over, take_turn
from tests.support.table_setting import LONG_CLOCKS
from tests.support.tables import make_table, seat_in_order, stack_shoes

pytestmark = pytest.mark.browser


def test_a_lost_practice_table_is_reviewed_and_tried_again(visit, monkeypatch):
    seat_in_order(monkeypatch)
    monkeypatch.setattr("tables.opening.clean_value", lambda _: "")
    ada = make_user("Ada")
    table = make_table([ada], 1, "cruise", hands=1, **ONE_BET, **LONG_CLOCKS)
    stack_shoes(monkeypatch, "TS TH 9D KS QH 8D 5C", only_key=table_key(table, table.seats.all()))
    Table.objects.update(practice_owner=ada, listed=False)
    page = visit(table.get_absolute_url(), ada, PHONE, reduced_motion="reduce")
    await_turn(page)
    page.locator("#wager-submit").click()
    press(page, "Hit")
    page.locator("#result").get_by_role("link", name="Review").click()
    assert table.seats.get(user=ada).place == 2

    expect(page.locator("#review-status")).to_have_text("Starting…")
    working.work_off()
    blunder = page.locator("#marks button", has_text="Played: hit")
    expect(blunder).to_contain_text("Blunder")
    expect(page.locator("#chance-chart [data-line]")).to_have_count(2)
    expect(page.locator("#review-totals")).to_contain_text("End0.0%")
    blunder.click()
    expect(page.locator("#verdict")).to_contain_text("Better: stand")
    expect(page.locator("#dealer").get_by_label("8 of diamonds")).to_have_count(0)
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("Better: stand")
    assert_fits(page)
    assert_accessible(page)

    page.get_by_role("button", name="Try it again").click()
    await_turn(page)
    expect(seat(page, 1).get_by_label("king of spades")).to_be_visible()
    expect(seat(page, 1).locator(".playing-card")).to_have_count(2)
    while not table_is_over(page):
        page.wait_for_selector("[data-turn=true][data-ready=true], #result:visible")
        take_turn(page)
    page.get_by_role("link", name="Check the shuffle").click()
    expect(page.locator("#verdict")).to_contain_text("The proof holds, with a note")
    page.goto("/my/")
    expect(page.get_by_role("img", name="Cost per table")).to_be_visible()
    assert_accessible(page)
