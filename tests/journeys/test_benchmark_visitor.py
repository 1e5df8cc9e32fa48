"""The whole-event benchmark means something only if its visitors ask for what a browser does."""

import asyncio
import json
import re
import threading
from collections import defaultdict
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.load.players import Crowd
from benchmarks.load.visitors import Venue, Visitor
from config.asgi import application
from tests.support.events import enter_bots, funded_users, make_event
from tests.support.people import PASSWORD, make_user
from tests.support.table_page import take_turn
from tests.support.waiting import wait_for
from tournaments.running.orders import giving

pytestmark = pytest.mark.browser

CHROMIUM, BENCHMARK = "127.0.0.1", "127.1.0.1"


@pytest.fixture
def asked(monkeypatch):
    """By client address, in order: each request and socket, and each kind of socket message."""
    found = defaultdict(list)

    def recording(serve):
        async def record(scope, receive, send):
            async def listen():
                message = await receive()
                if message.get("text"):
                    log.append(f"says {json.loads(message['text'])['type']}")
                return message

            log = found[scope["client"][0]]
            path = re.sub(r"^(/ws)?/tables/\w+/", r"\1/tables/…/", scope["path"])
            fields = sorted(dict(parse_qsl(scope["query_string"].decode(), keep_blank_values=True)))
            is_refresh = b"x-live-refresh" in dict(scope["headers"])
            log.append(
                f"{'refresh' if is_refresh else scope.get('method', 'socket')} {path} {fields}"
            )
            await serve(scope, listen, send)

        return record

    for kind in ("http", "websocket"):
        routes = application.application_mapping
        monkeypatch.setitem(routes, kind, recording(routes[kind]))
    return found


def test_from_signing_in_to_the_payout(asked, site, visit, monkeypatch):
    rules = {"hands": 1, "seconds": 120}
    event = make_event(format="elimination", rules=rules, final_rules=rules, break_seconds=3)
    (ada, ben), path = funded_users(2), event.get_absolute_url()
    enter_bots(event, 6)
    venue, over = Venue(crowd=Crowd(playing=True)), threading.Event()
    venue.traffic.host = urlsplit(site).netloc

    async def as_the_benchmark():
        visitor = Visitor(venue, urlsplit(site).port, 0)
        await visitor.sign_in_and_enter(path, ben.email, PASSWORD)
        await asyncio.to_thread(over.wait)
        visitor.leave_page()
        visitor.web.hang_up()

    def has_said(client, line, times=1):
        return lambda: sum(line in one for one in asked[client]) >= times

    (thread := threading.Thread(target=asyncio.run, args=[as_the_benchmark()])).start()
    try:
        page = visit(path)
        wait_for(has_said(CHROMIUM, "socket"), "the first socket")
        page.get_by_role("main").get_by_role("link", name="Sign in").click()
        page.get_by_label("Email").fill(ada.email)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("main").get_by_role("button", name="Sign in").click()
        wait_for(has_said(CHROMIUM, "socket", 2), "the second socket")
        page.get_by_role("button", name="Enter for").click()
        expect(page.get_by_text("You’re in")).to_be_visible()
        page.wait_for_load_state("networkidle")
        wait_for(has_said(BENCHMARK, "socket", 3), "the other entry")
        giving.give("start", event.pk, make_user("Dee", is_superuser=True), {"reason": "All here"})
        ended = page.get_by_role("link", name="See the standings")
        while not ended.count():
            wait_for(lambda: take_turn(page) or ended.count(), "a turn")
        wait_for(lambda: venue.told_their_result or venue.failures, "the other result")
    finally:
        over.set()
        thread.join()
    assert (venue.failures, dict(venue.mishaps)) == ([], {})

    def until_the_table(client):
        pages = [one for one in asked[client] if not one.startswith(("GET /static/", "refresh"))]
        return pages[: pages.index("socket /ws/tables/…/ []") + 1]

    # How often each comes after that depends on the cards, and pings on how quick the machine is.
    assert until_the_table(CHROMIUM) == until_the_table(BENCHMARK)
    by_chance = {"says ping", "says move", f"refresh {path} []"}
    assert set(asked[CHROMIUM]) - by_chance == set(asked[BENCHMARK]) - by_chance
    at_the_table = asked[CHROMIUM][asked[CHROMIUM].index("GET /tables/…/ []") :]
    assert [one for one in at_the_table if "/static/" in one] == []
