"""A table page from the waiting room to the way home, and all that can interrupt it."""

import json
import re

import pytest
from playwright.sync_api import expect

from tables import control
from tables.models import Presence, Table
from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.people import make_user
from tests.support.table_page import (
    await_turn,
    expect_logged,
    press,
    seat,
    table_is_over,
    take_turn,
    wager,
)
from tests.support.tables import begin, make_table, seat_in_order, stack_shoes
from tests.support.waiting import wait_for

pytestmark = pytest.mark.browser

PUSH = "TS TH TD 8S 8H 8D"


def test_the_waiting_room_takes_a_value_and_remembers_what_it_saw(visit):
    ada = make_user("Ada")
    table = make_table([ada, make_user("Ben")], bots=1)
    control.pause(table.pk)  # so that it does not begin without Ben
    page = visit(table.get_absolute_url(), ada, PHONE)
    expect(page.locator("#commitment")).to_have_text(table.commitment)
    expect(page.locator("#gathered li > .badge")).to_have_text(
        ["✓ Ready", "Not here yet", "✓ Ready"]
    )
    assert re.fullmatch("[0-9a-f]{24}", table.seats.get(user=ada).value)

    page.get_by_label("Type your own").fill("lucky 7")
    page.get_by_role("button", name="Use it").click()
    page.reload()
    expect(page.locator("#value-sent")).to_have_text("lucky 7")
    seen = page.evaluate("(key) => localStorage.getItem(key)", f"cutcard:seen:{table.commitment}")
    assert json.loads(seen) == {"value": "lucky 7"}
    assert_fits(page)
    assert_accessible(page)

    control.resume(table.pk)
    expect(page.get_by_text("at the latest")).to_be_visible()
    assert table.seats.get(user=ada).value == "lucky 7"
    control.abandon(table.pk)
    expect(page.locator("#result-title")).to_have_text("This table was abandoned")


def test_pauses_announcements_chat_and_sitting_out(sit_down, visit):
    table, ada, ben = sit_down(PUSH, PUSH, PUSH)
    control.pause(table.pk)
    expect(ada.locator("#pause")).to_contain_text("paused this table")
    assert not take_turn(ada)
    control.relay(table.pk, {"type": "announcement", "text": "Back in <i>five</i>"})
    expect(ada.locator("#announcement")).to_contain_text("Back in <i>five</i>")
    control.resume(table.pk)
    expect(ada.locator("#pause")).to_be_empty()

    ben.get_by_label("Message").fill("good luck")
    ben.get_by_role("button", name="Send").click()
    said = ada.locator("#chat-lines").get_by_text("good luck")
    expect(said).to_be_visible()
    ada.get_by_role("button", name=re.compile("^Mute .Ben")).click()
    expect(said).to_be_hidden()
    ada.get_by_role("button", name=re.compile("^Unmute .Ben")).click()
    expect(said).to_be_visible()
    ada.get_by_label("Mute chat").check()
    expect(said).to_be_hidden()
    spectator = visit(table.get_absolute_url())
    expect(spectator.locator("#chat-lines")).to_contain_text("good luck")
    expect(spectator.get_by_label("Message")).to_have_count(0)
    control.relay(table.pk, {"type": "chat_switch", "on": False})
    expect(ben.get_by_label("Message")).to_be_hidden()
    expect(ben.get_by_text("switched chat off")).to_be_visible()

    wager(ada, 500)
    wager(ben, 1000)
    press(ada, "Stand")
    ada.get_by_role("button", name="Menu").click()
    ada.get_by_role("button", name="Sit out").click()
    expect(seat(spectator, 1)).to_contain_text("Away")
    press(ben, "Stand")
    wager(ben, 1000)
    expect_logged(spectator, "Ada bet 500 (automatic).")
    ada.get_by_role("button", name="I’m back").click()
    expect(ada.get_by_text("You are sitting out")).to_be_hidden()
    press(ben, "Stand")
    await_turn(ada)

    ada.get_by_role("button", name="Earlier hands").click()
    expect(ada.locator("#earlier-name")).to_have_text("Hand 2")
    ada.get_by_role("button", name="Previous hand").click()
    expect(ada.locator("#earlier-name")).to_have_text("Hand 1")
    expect(ada.locator("#earlier-rows").get_by_label("8 of diamonds")).to_be_visible()


def test_leaving_a_table_and_being_led_back_to_the_event(sit_down):
    shoe = "KO TS TH TC TD 7S 8H 9C 8D" + " TS TH TD 8S 8H 8D"
    table, ada, ben, cy = sit_down(
        shoe, names=("Ada", "Ben", "Cy"), format="cruise", knockout_cards=1
    )
    Table.objects.filter(pk=table.pk).update(home_url="/how-to-play/")
    for page in (ada, ben, cy):
        page.reload()
        wager(page, 10)
    expect(ben.locator("#moments")).to_contain_text("Knockout Card")
    expect(ben.locator("#facts")).to_contain_text("Knockout after this hand")
    for page in (ada, ben, cy):
        press(page, "Stand")

    expect(ada.locator("#controls")).to_contain_text("You are out: lowest stack after the Knockout")
    expect(ada.get_by_role("link", name="Back to the tournament")).to_be_visible()
    expect(seat(ada, 3)).to_contain_text("Leader")
    wager(ben, 10)
    ben.get_by_role("button", name="Menu").click()
    ben.get_by_role("button", name="Give up").click()
    expect(ben.get_by_role("button", name="Keep playing")).to_be_focused()
    ben.get_by_role("button", name="Yes, give up").click()
    # Ada asks to stay the moment that she can: the page waits only a second at this pace.
    ada.evaluate("""() => new MutationObserver(() => leaving.hidden || stay.click())
        .observe(leaving, { attributes: true })""")
    wager(cy, 10)
    press(cy, "Stand")

    for page in (cy, ben):
        page.wait_for_url("**/how-to-play/")
    assert table_is_over(ada)
    expect(ada.locator("#places li")).to_have_text(["1st Cy", "2nd Ada", "3rd Ben"])
    assert_accessible(ada)


def test_a_late_penalty_and_an_elimination_are_explained(visit, monkeypatch):
    monkeypatch.setattr("tables.live.timing.RECONNECT_MS", 0)  # Nobody waits for Ben.
    seat_in_order(monkeypatch)
    stack_shoes(monkeypatch, PUSH)
    ada = make_user("Ada")
    table = make_table([ada, make_user("Ben")], bots=1, format="cruise", elimination_hands=[1])
    page = visit(table.get_absolute_url(), ada)
    wait_for(Presence.objects.exists, "a presence")
    begin(table)
    wager(page, 5)
    expect(page.locator("#moments")).to_contain_text("The lowest stack after this hand is out")
    press(page, "Stand")
    expect_logged(page, "Late penalty. Ben missed the hand and lost 100 chips.")
    expect(page.locator("#moments")).to_contain_text("went out: lowest stack after an elimination")
    expect(seat(page, 2)).to_contain_text("Eliminated")
