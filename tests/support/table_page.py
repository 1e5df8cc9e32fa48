"""Playing through the table page with real clicks."""

import re

from playwright.sync_api import Error, expect

from tables.models import Move

_SIMPLE_MOVES = {"bet": "wager", "insure": "decline", "play": "stand", "preview": "keep"}
_OPEN_DECISION = (
    "document.querySelector('#controls[data-turn=true][data-ready=true]')?.dataset.mode"
)


def _peek(page, expression):
    """None while the page is being replaced by the next one."""
    try:
        return page.evaluate(expression)
    except Error as error:
        if "context was destroyed" not in str(error):
            raise
        return None


def take_turn(page):
    """If it is this page's turn, bet the minimum, decline, stand or keep. Never waits for it."""
    mode = _peek(page, _OPEN_DECISION)
    if mode not in _SIMPLE_MOVES:
        return False
    if mode == "bet" and not _peek(page, "slider.value === slider.min"):
        page.locator("#presets button").first.click()
    page.locator(f"#controls [data-act={_SIMPLE_MOVES[mode]}]").click()
    return True


def table_is_over(page):
    """Whether the page shows a table's result. Seated players are then taken to their event."""
    return bool(_peek(page, "document.querySelector('#result')?.hidden === false"))


def await_turn(page):
    page.wait_for_selector("#controls[data-turn=true][data-ready=true]")


def press(page, *names):
    """Press these controls in turn, each once the table is ready for it."""
    for name in names:
        await_turn(page)
        page.locator("#controls").get_by_role("button", name=name, exact=True).click()


def wager(page, amount, *, special=False):
    """Type the amount of a bet, a double or insurance, and make it."""
    await_turn(page)
    page.get_by_label("Amount", exact=True).fill(str(amount))
    if special:
        page.locator("#special").check()
    page.locator("#wager-submit").click()


def seat(page, number):
    return page.locator(f".seat[data-seat='{number}']")


def expect_stacks(page, *stacks):
    expect(page.locator(".seat .chips")).to_have_text([f"{stack:,} chips" for stack in stacks])


def expect_logged(page, text):
    """Names are wrapped in invisible isolates, which `text` need not spell out."""
    pattern = "[\u2068\u2069]?".join(map(re.escape, text))
    expect(page.locator("#log")).to_contain_text(re.compile(pattern))


def keys(page, *pressed):
    for key in pressed:
        await_turn(page)
        page.keyboard.press(key)


def moves_of(table, number):
    orders = Move.objects.filter(table=table, order__startswith=f"move {number} ").order_by("seq")
    return [move.order.split(maxsplit=2)[2] for move in orders]
