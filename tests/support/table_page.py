"""Playing through the table page with real clicks."""

from playwright.sync_api import Error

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
