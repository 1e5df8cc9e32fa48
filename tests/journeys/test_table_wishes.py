"""The table does nothing that its player did not ask for."""

import pytest
from playwright.sync_api import expect

from tables import control, opening
from tests.support.people import make_user
from tests.support.table_page import (
    await_turn,
    expect_logged,
    keys,
    moves_of,
    press,
    seat,
    wager,
)
from tests.support.tables import make_table

pytestmark = pytest.mark.browser

NINETEEN = "TS TH TD 9S 9H 9D"


def test_no_key_typed_in_or_near_the_chat_is_a_move(sit_down):
    table, ada, ben = sit_down(NINETEEN)
    message = ada.get_by_label("Message")
    wager(ada, 500)
    await_turn(ben)
    ada.locator("#chat-title").click()  # She misses the field, and her turn comes.
    wager(ben, 500)
    keys(ada, "h")
    message.fill("good luck")
    ada.get_by_role("button", name="Send").click()
    ada.keyboard.type("hi")
    expect(message).to_have_value("hi")
    keys(ada, "Tab", "h")
    message.click()
    control.relay(table.pk, {"type": "chat_switch", "on": False})  # The field goes in mid-word.
    expect(message).to_be_hidden()
    keys(ada, "h")
    expect(ada.get_by_text("Shortcuts are off")).to_be_visible()

    keys(ada, "Escape", "s")
    await_turn(ben)
    assert moves_of(table, 1) == ["bet 500", "stand"]


def test_sitting_out_cancels_a_queued_bet_and_outlasts_the_hand(sit_down):
    table, ada, ben = sit_down(NINETEEN, NINETEEN)
    ben.get_by_label("Amount", exact=True).fill("6000")
    ben.get_by_role("button", name="Bet 6,000 on my turn").click()
    tab = ben.context.new_page()
    tab.goto(table.get_absolute_url())
    tab.get_by_role("button", name="Menu").click()
    tab.get_by_role("button", name="Sit out").click()
    expect(ben.get_by_text("You sit out from the next hand")).to_be_visible()
    wager(ada, 500)
    wager(ben, 1000)
    press(ada, "Stand")
    press(ben, "Stand")
    expect_logged(ada, "Ben bet 500 (automatic).")
    expect(ben.get_by_text("You are sitting out")).to_be_visible()
    assert moves_of(table, 2) == ["bet 1000", "stand"]


def test_a_typed_amount_is_read_one_way_or_not_at_all(sit_down):
    _, ada, _ = sit_down(NINETEEN)
    amounts = dict.fromkeys(
        ["1500", "1,500", "1 500", "1\u202f500", "1.5k", "1,5k", "1,50 K", "1.500k"], 1500
    )
    amounts |= {"7,5": 7.5, "1,007.5": 1007.5, ".5k": 500, "1,250,000": 1_250_000, "12.": 12}
    amounts |= dict.fromkeys(["1.500", "1,500k", "1,5000", "1 5", "1,2,3", "-5", "1e3", ".k", ""])
    read = ada.evaluate(
        """async (texts) => {
          const { readAmount } = await import("/static/js/table/amounts.js");
          return texts.map(readAmount).map((amount) => (Number.isNaN(amount) ? null : amount));
        }""",
        list(amounts),
    )
    assert dict(zip(amounts, read, strict=True)) == amounts
    wager(ada, "1,5k")
    expect(seat(ada, 1).locator(".stake b")).to_have_text("1,500")


def test_a_second_device_replaces_a_random_value_only_on_purpose(visit):
    ada = make_user("Ada")
    table = make_table([ada, make_user("Ben")], cuts=[2])
    control.pause(table.pk)
    laptop = visit(table.get_absolute_url(), ada)
    expect(laptop.locator("#value-sent")).not_to_be_empty()
    first = laptop.locator("#value-sent").inner_text()
    phone = visit(table.get_absolute_url(), ada)
    expect(phone.locator("#value-note")).to_contain_text("another device")
    expect(phone.locator("#value-sent")).to_have_text(first)
    assert table.seats.get(user=ada).value == first
    expect(laptop.locator("#value-note")).to_be_empty()

    phone.get_by_label("Type your own").fill("lucky 7")
    phone.get_by_role("button", name="Use it").click()
    expect(laptop.locator("#value-sent")).to_have_text("lucky 7")
    expect(laptop.locator("#value-note")).to_contain_text("another device")
    expect(phone.locator("#value-note")).to_be_empty()

    control.resume(table.pk)
    opening.begin_play(table.pk)
    expect(laptop.locator("#result-title")).to_contain_text("A bye")
    expect(laptop.locator("#hand-number")).to_have_text("Bye")
    assert "Hand 0" not in laptop.locator("body").inner_text()
    for page, finding in ((laptop, "your value was replaced"), (phone, "own random value was")):
        page.get_by_role("link", name="Check the shuffle").click()
        expect(page.get_by_role("main")).to_contain_text(finding)
        expect(page.locator("#verdict")).to_have_attribute("data-state", "holds")


# As on iOS: audio starts only while a tap is being handled.
AUDIO_NEEDS_A_TAP = """
  localStorage.setItem("cutcard:sound", "true");
  window.tones = 0;
  OscillatorNode.prototype.start = () => { window.tones += 1; };
  OscillatorNode.prototype.stop = () => {};
  let state = "suspended";
  Object.defineProperty(AudioContext.prototype, "state", { get: () => state });
  AudioContext.prototype.resume = async () => {
    if (window.event?.type === "click") state = "running";
  };
"""


def test_the_chime_asks_for_a_tap_and_sounds_after_any(sit_down):
    def as_on_ios(page):
        page.add_init_script(f"if (location.host) {{ {AUDIO_NEEDS_A_TAP} }}")

    _, ada, ben = sit_down(NINETEEN, prepare=as_on_ios)
    expect(ada.get_by_text("Tap anywhere")).to_be_visible()
    wager(ada, 500)
    expect(ada.get_by_text("Tap anywhere")).to_be_hidden()
    await_turn(ben)
    assert ada.evaluate("tones") == 0
    wager(ben, 500)
    await_turn(ada)
    assert ada.evaluate("tones") == 2
