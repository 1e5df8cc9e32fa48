"""A table stays truthful through a bad network, a wrong clock and a second tab."""

import json
import re

import pytest
from playwright.sync_api import expect

from core import clock
from tables import control
from tables.live import steps
from tables.live.orders import Control
from tests.support.cuttable_network import Wire
from tests.support.table_page import await_turn, expect_logged, expect_stacks, press, seat, wager
from tests.support.tables import state_of

pytestmark = pytest.mark.browser

SHOE = "TS 9H TD 6S 9D 7C 4C"
STALE = "Connection lost"


def test_a_cut_connection_shows_at_once_and_recovers_in_mid_hand(sit_down):
    wire = Wire()
    _, ada, ben = sit_down(SHOE, prepare=wire.lay)
    wager(ada, 1000)
    await_turn(ben)

    wire.snap()
    expect(ada.locator("#connection")).to_contain_text(STALE)
    expect(ada).to_have_title(re.compile("^Offline"))
    expect(ada.locator("#controls [data-seconds]")).to_be_empty()
    wager(ben, 1000)
    expect(seat(ben, 1).locator(".playing-card")).to_have_count(2)
    assert seat(ada, 1).locator(".playing-card").count() == 0
    wire.cut = False
    press(ada, "Hit")
    expect(ada.locator("#connection")).to_be_empty()
    expect(seat(ada, 1).locator(".total")).to_have_text("Total 20")

    # A network that only falls silent closes nothing, and must be noticed too.
    wire.loses = lambda _: True
    expect(ada.locator("#connection")).to_contain_text(STALE)
    expect(ada.get_by_role("button", name="Stand")).to_be_disabled()
    wire.loses = lambda _: False
    wire.snap()
    wire.cut = False
    await_turn(ada)

    # One update goes missing: the next one shows the gap, and the page asks for the whole table.
    wire.loses = lambda text: '"kind":"stand","seat":1' in text
    wire.delivered.clear()
    press(ada, "Stand")
    press(ben, "Stand")
    expect_stacks(ada, 26_000, 26_000)
    assert "snapshot" in wire.delivered


def test_two_tabs_stay_in_step_and_count_down_by_the_servers_clock(sit_down):
    def be_a_day_ahead(page):
        page.clock.set_system_time(clock.after(24 * 3600))

    table, ada, ben = sit_down(SHOE, prepare=be_a_day_ahead)
    tab = ada.context.new_page()
    tab.goto(table.get_absolute_url())
    wager(tab, 2000)
    expect(seat(ada, 1).locator(".stake b")).to_have_text("2,000")
    expect(ada).to_have_title("Test table · Cutcard")
    wager(ben, 1000)
    for page in (ada, tab):
        expect(page).to_have_title("Your turn · Test table · Cutcard")

    assert ada.evaluate("Date.now()") - clock.milliseconds() > 23 * 3600 * 1000
    # Just under the clock's full 600 seconds: it runs, and it has not run out a day ago.
    expect(ada.get_by_role("timer")).to_have_text(re.compile(r"^5[5-9]\d$"))
    press(ada, "Hit")
    expect(tab.locator("#prompt")).to_have_text("Your turn: 20 against a 10")
    press(tab, "Stand")
    expect(ada.get_by_role("button", name="Stand")).to_be_disabled()


def test_a_deadline_that_passed_in_an_outage_is_not_counted_down(sit_down):
    def as_before_the_restart(text):
        message = json.loads(text)
        if message["type"] == "snapshot":
            message["deadline"] = message["now"] - 1
        return json.dumps(message)

    wire = Wire()
    table, ada, _ = sit_down(SHOE, prepare=wire.lay)
    wire.rewrites = as_before_the_restart
    wire.snap()
    wire.cut = False
    expect(ada.get_by_role("timer")).to_have_text("0")
    control.store([steps.advance(state_of(table), Control.RESTART, clock.milliseconds())])
    expect_logged(ada, "this clock starts afresh")
    assert " left" not in ada.locator("#log").inner_text()


def test_sitting_out_and_giving_up_never_look_done_until_they_are(sit_down):
    wire = Wire()
    table, ada, ben = sit_down(SHOE, prepare=wire.lay)
    outcome = ada.locator("dialog[open] [data-outcome]")
    wire.snap()
    expect(ada.locator("#connection")).to_contain_text(STALE)
    ada.get_by_role("button", name="Menu").click()
    ada.get_by_role("button", name="Sit out").click()
    expect(outcome).to_contain_text("Not sent")
    ada.get_by_role("button", name="Give up").click()
    ada.get_by_role("button", name="Yes, give up").click()
    expect(outcome).to_contain_text("Not sent")

    wire.cut = False
    await_turn(ada)
    wire.swallows = True
    ada.get_by_role("button", name="Yes, give up").click()
    expect(outcome).to_contain_text(re.compile("Waiting|was lost"))
    wire.snap()
    wire.cut = wire.swallows = False
    expect(outcome).to_contain_text("did not reach the table")
    assert not state_of(table).is_played_for(1)

    ada.get_by_role("button", name="Yes, give up").click()
    expect(ada.locator("dialog[open]")).to_have_count(0)
    await_turn(ben)
    ada.reload()
    expect(ada.get_by_text("You leave this table")).to_be_visible()
