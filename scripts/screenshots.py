"""Makes the pictures in the README and the docs, by using a fresh demo in Chromium.

Run it from the project's folder: .venv/bin/python -m scripts.screenshots
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from config.local_services import free_port

IMAGES = Path("docs/images")
STAFF_EMAIL = "director@example.com"
HANDS_BEFORE_THE_PICTURE = 5
OWN_TURN = "#controls[data-turn=true][data-ready=true]"


@contextmanager
def demo_site(folder: Path) -> Iterator[str]:
    port = free_port()
    settings = {"CUTCARD_DATA_DIR": str(folder), "PORT": str(port), "CUTCARD_PACE": "0.15"}
    environment = os.environ | settings | {"DATABASE_URL": "", "REDIS_URL": ""}
    command = [sys.executable, "manage.py", "serve", "--demo"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = f"http://127.0.0.1:{port}"
            if not any(address in line for line in server.stdout or ()):
                sys.exit("The demo did not start.")
            yield address
        finally:
            server.terminate()


def new_page(browser: Browser, site: str) -> Page:
    page = browser.new_page(base_url=site, viewport={"width": 1280, "height": 800})
    page.set_default_timeout(120_000)
    return page


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).click()


def follow(page: Page, name: str) -> None:
    page.get_by_role("link", name=name, exact=True).first.click()


def shoot(page: Page, name: str) -> None:
    page.wait_for_timeout(900)  # Cards land, and lines are drawn.
    page.screenshot(path=IMAGES / f"{name}.png")


def table(page: Page) -> None:
    page.goto("/accounts/signup/?next=/events/demo-elimination-7/")
    details = {"Public name": "You", "Date of birth": "1990-01-01", "Email": "you@example.com"}
    for label, text in (details | {"Password": "only for the pictures"}).items():
        page.get_by_label(label).fill(text)
    press(page, "Sign up")
    press(page, "Enter for 11.00")
    bets = 0
    while True:
        mode = page.locator(OWN_TURN).get_attribute("data-mode") or ""
        if mode == "play" and bets > HANDS_BEFORE_THE_PICTURE:
            return shoot(page, "table")
        bets += mode == "bet"
        move = {"bet": "wager", "insure": "decline", "play": "stand"}[mode]
        page.locator(f"#controls [data-act={move}]").click()
        page.wait_for_timeout(300)


def bracket(page: Page) -> None:
    page.set_viewport_size({"width": 1280, "height": 1000})
    page.goto("/events/demo-series-finished/bracket/")
    shoot(page, "bracket")


def review(page: Page) -> None:
    """The demo's cards differ each time, so this takes the seat that has the most marks."""
    page.goto("/events/demo-cruise-finished/bracket/")
    page.get_by_role("link", name="Replay").last.click()
    page.locator("#review-offer").wait_for()
    marks, counts = page.locator("#marks button"), {}
    for seat in ("1", "2", "3"):
        page.select_option("#review-seat", seat)
        press(page, "Review this seat")
        page.locator("#review-body").wait_for()
        counts[seat] = marks.count()
    page.select_option("#review-seat", max(counts, key=counts.__getitem__))
    marks.first.click()
    page.locator("#review").evaluate("(panel) => panel.scrollIntoView()")
    shoot(page, "review")


def desk(page: Page, folder: Path) -> None:
    page.goto("/accounts/login/?next=/admin/tournaments/event/")
    page.fill("[name=login]", STAFF_EMAIL)
    page.fill("[name=password]", (folder / "demo-password").read_text())
    page.keyboard.press("Enter")
    follow(page, "Night Shift")
    follow(page, "Plan and prizes")
    shoot(page, "plan")
    follow(page, "Control room")
    follow(page, "Start now")
    page.get_by_label("Reason").fill("Everybody is here")
    press(page, "Confirm")
    page.get_by_text("Hand 2 of 30").first.wait_for()
    shoot(page, "control-room")

    page.goto("/admin/tournaments/event/")
    follow(page, "Card Room Evening")
    follow(page, "Players")
    follow(page, "Import entrants")
    guests = folder / "guests.csv"
    guests.write_text("Name\n" + "".join(f"Guest {number}\n" for number in range(1, 11)))
    page.set_input_files("[type=file]", guests)
    for button in ("Preview", "Confirm import", "Check in all"):
        press(page, button)
    shoot(page, "players")
    follow(page, "Control room")
    follow(page, "Start now")
    press(page, "Confirm")
    follow(page, "Scores")
    page.set_viewport_size({"width": 390, "height": 900})
    follow(page, "Semi-final, table 1")
    for seat, stack in enumerate((900, 640, 640, 815, 207.5), start=1):
        page.fill(f"[name=chips_{seat}]", str(stack))
    press(page, "These are the final stacks")
    shoot(page, "score")


def evening(page: Page) -> None:
    """For a page that is signed in as staff."""
    page.set_viewport_size({"width": 1600, "height": 900})
    page.goto("/events/demo-evening/screen/")
    shoot(page, "big-screen")
    page.set_viewport_size({"width": 900, "height": 720})
    page.goto("/admin/tournaments/event/")
    follow(page, "Best Five and a Draw")
    follow(page, "Sell")
    page.get_by_role("searchbox").fill("Guest")
    press(page, "Search")
    follow(page, "Re-buy (10.00)")
    press(page, "Confirm: I took 10.00 in cash")
    shoot(page, "sell")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as name,
        demo_site(Path(name)) as site,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )
        desk(staff := new_page(browser, site), Path(name))
        evening(staff)
        bracket(new_page(browser, site))
        review(new_page(browser, site))
        table(new_page(browser, site))


if __name__ == "__main__":
    main()
