"""X5: all that an opponent's and a spectator's browsers receive or draw is searched for secrets."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.table_page import await_turn, press, seat, wager

pytestmark = pytest.mark.browser

# Reports the whole page after every change, so a value that shows for a single frame is caught.
WATCH_THE_DOM = """
new MutationObserver(() => drawn(document.documentElement.outerHTML)).observe(
  document, { subtree: true, childList: true, attributes: true, characterData: true });
"""
RANK_NAMES = {"Q": "queen", "J": "jack"}


class Recording:
    def __init__(self, page, table):
        self.page, self.address = page, table.get_absolute_url()
        self.received, self.drawn = [], []
        page.expose_function("drawn", lambda html: self.drawn.append(html))
        page.add_init_script(WATCH_THE_DOM)
        page.on("websocket", lambda socket: socket.on("framereceived", self._note))
        self.visit_everything()

    def _note(self, text):
        self.received.append(text)

    def visit_everything(self):
        for tail in ("", "hands/", "chat/", "replay/", "frames/", "script/", "check/"):
            self._note(self.page.request.get(self.address + tail).text())
        self._note(self.page.goto(self.address).text())
        self.page.wait_for_selector("[data-connection=live]")

    def found(self, patterns):
        """Those of the patterns that were received, and those that were drawn."""
        texts = "\n".join(self.received), "\n".join(self.drawn)
        return [{name for name, regex in patterns.items() if regex.search(text)} for text in texts]


def secrets(cards, amounts=()):
    """Each card's rank is dealt nowhere else, so the rank alone gives it away."""
    patterns = {}
    for card in cards.split():
        name = RANK_NAMES.get(card[0], card[0])
        patterns[card] = rf'"{card}"|data-rank="{card[0]}"|\b{name} of [cdhs]|\ban? {name}\b'
    for amount in amounts:
        patterns[amount] = rf"(?<![\w.,-])({amount}|{amount:,})(?![\d,]\d|\w)"
    return {name: re.compile(pattern) for name, pattern in patterns.items()}


@pytest.fixture(autouse=True)
def _with_animations(settings):
    settings.CUTCARD_PACE = 0.05


def test_a_secret_bet_and_face_down_cards_reach_nobody_early(sit_down, visit):
    table, ada, ben = sit_down("5S TH AD 6S KH 7D 9C")
    watchers = [Recording(page, table) for page in (ben, visit("about:blank"))]
    hidden = secrets("7D 9C", [13_500, 1_234, 20_000])

    wager(ada, 13_500, special=True)
    wager(ben, 1000)
    wager(ada, 1_234)
    press(ben, "No insurance")
    press(ada, "Double")
    wager(ada, 6_500)
    expect(seat(ada, 1).locator(".stake b")).to_have_text("20,000")
    await_turn(ben)
    never_shown = secrets("", [6_500, 11_500, 3_766])  # the double, and the chips left behind
    for watcher in watchers:
        expect(seat(watcher.page, 1).get_by_label("face-down card")).to_be_visible()
        watcher.visit_everything()
        assert watcher.found(hidden | never_shown) == [set(), set()]

    press(ben, "Stand")
    for watcher in watchers:  # The same search does find them once the hand is settled.
        expect(watcher.page.locator("#log")).to_contain_text("Stacks now")
        for found in watcher.found(hidden):
            assert found >= {"7D", "9C", 13_500, 1_234}


def test_hole_cards_and_what_a_power_chip_shows_reach_nobody_early(sit_down, visit):
    table, ada, ben = sit_down(
        "2S TH KD 6S 8H 7D 4C 9C 5C", format="series", power_chips=2, knockout_cards=0
    )
    watchers = [Recording(page, table) for page in (ben, visit("about:blank"))]
    hidden = secrets("6S 7D 4C 9C")

    wager(ada, 1000)
    wager(ben, 1000)
    press(ada, "Swap", "6 of spades", "Double")
    ada.get_by_role("checkbox", name="Power Chip").check()
    press(ada, "Double 1,000")
    expect(ada.locator("#preview-card").get_by_label("9 of clubs")).to_be_visible()
    for watcher in watchers:
        watcher.visit_everything()
    press(ada, "Redraw")
    for watcher in watchers:
        expect(seat(watcher.page, 1).get_by_label("5 of clubs")).to_be_visible()
        assert watcher.found(hidden) == [set(), set()]
    assert [watcher.found(secrets("8H"))[1] for watcher in watchers] == [{"8H"}, set()]

    press(ben, "Stand")
    for watcher in watchers:  # The swapped card and the burned one stay unknown.
        expect(watcher.page.locator("#log")).to_contain_text("Stacks now")
        assert watcher.found(hidden) == [{"7D", "4C"}, {"7D", "4C"}]
