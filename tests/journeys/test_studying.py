"""The board, a puzzle, a coached table of experts and a spectator's chances, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from study.jobs import working
from study.models import Job
from tables.models import Table
from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.events import enter_all, funded_users, make_event
from tests.support.people import make_user
from tests.support.table_page import await_turn, press, wager
from tests.support.table_setting import LONG_CLOCKS
from tests.support.tables import seat_in_order, stack_shoes
from tests.support.waiting import wait_for
from tournaments.running.orders import giving

pytestmark = pytest.mark.browser


def test_a_visitor_on_a_phone_goes_from_the_daily_puzzle_to_a_position_of_their_own(visit):
    page = visit("/", viewport=PHONE)
    page.get_by_role("link", name="Puzzles").click()
    page.locator("#amount").fill("200")
    page.get_by_role("button", name="Bet", exact=True).click()
    assert_fits(page)
    assert_accessible(page)
    page.get_by_role("link", name="Open on the board").click()
    page.get_by_role("button", name="Clear bets and cards").click()
    page.get_by_label("Hand", exact=True).fill("19")
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator("#progress")).to_have_text("Working it out…")
    page.get_by_label("Hand", exact=True).fill("7")
    working.work_off()
    expect(page.locator(".curve")).to_be_visible()
    expect(page.get_by_label("Hand", exact=True)).to_have_value("7")
    assert_fits(page)
    assert_accessible(page)


def test_the_coach_advises_and_judges_and_an_expert_answers_from_the_queue(visit, monkeypatch):
    seat_in_order(monkeypatch)
    monkeypatch.setattr("tables.live.timing.EXPERT_PATIENCE_MS", 600_000)
    page = visit("/practice/", make_user(), PHONE)
    form = page.get_by_role("form", name="Cruise rules")
    form.get_by_label("Opponents").select_option("expert")
    form.get_by_label("Coach").check()
    form.get_by_role("button", name="Last five hands").click()
    await_turn(page)
    wait_for(working.work_off, "the coach's question")
    expect(page.locator("#coach-advice strong")).to_contain_text("Bet ")
    assert_fits(page)
    assert_accessible(page)
    wager(page, 200)
    expect(page.locator("#coach-last")).to_contain_text("“Bet 200”")
    moves = Table.objects.get().moves.filter(order__startswith="move 2 ")
    wait_for(Job.objects.filter(kind="expert_move").exists, "the expert's question")
    assert not moves.exists()
    working.work_off()
    wait_for(moves.exists, "the expert's move")
    assert (
        moves.get().order
        == f"move 2 {Job.objects.filter(kind='expert_move').earliest('pk').answer}"
    )


def test_X6_spectators_get_the_chances_after_a_hand_and_players_do_not(visit, monkeypatch):
    seat_in_order(monkeypatch)
    monkeypatch.setattr("tables.opening.clean_value", lambda _: "")
    stack_shoes(monkeypatch, "TS TH 9D KC 9S 9H TS TH 9D KC 9S 9H")
    users = funded_users(2)
    rules = LONG_CLOCKS | {"hands": 4}
    event = make_event(min_entrants=2, stages=[{}], show_chances=True, rules=rules)
    enter_all(event, users)
    giving.give(
        "start", event.pk, make_user("Director", staff=True, is_superuser=True), {"reason": "Now"}
    )
    wait_for(Table.objects.exists, "the table")
    address = Table.objects.get().get_absolute_url()
    players, watcher = [visit(address, user) for user in users], visit(address)

    def play_a_hand(*pages):
        for page in pages:
            wager(page, 100)
        for page in pages:
            press(page, "Stand")

    play_a_hand(*players)
    wait_for(working.work_off, "the question")
    for page in (watcher, visit(address)):
        expect(page.locator("#standings .chance")).to_have_text([re.compile(r"\d%")] * 2)
    expect(players[0].locator("#standings .chance")).to_have_count(0)
    assert Job.objects.count() == 1
    play_a_hand(*reversed(players))
    expect(watcher.locator("#standings .chance")).to_have_text([""] * 2)
