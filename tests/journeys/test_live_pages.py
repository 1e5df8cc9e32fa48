import re

import pytest
from django.db import transaction
from playwright.sync_api import expect

from benchmarks import staging
from core.serving import gate
from tables.models import Seat
from tests.support.browser import PHONE, assert_fits, session_cookie
from tests.support.desk import desk_url, member, start_now
from tests.support.events import enter_all, funded_users, make_event
from tests.tournaments.spectating.support import staged
from tournaments.entries import entering
from tournaments.running import endings, lifecycle
from tournaments.running.locking import changing
from tournaments.views import live

pytestmark = pytest.mark.browser


def come_back_to(page):
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_a_row_keeps_its_node_and_its_focus_when_others_come_and_go(visit):
    event, users = make_event(), funded_users(4)
    enter_all(event, users[:3])
    page, fetched = visit(event.get_absolute_url()), []
    page.on("request", lambda request: request.resource_type == "fetch" and fetched.append(request))
    page.get_by_role("link", name="Player 2").focus()
    entering.withdraw(event.pk, users[0])
    enter_all(event, users[3:])
    expect(page.locator(".names li")).to_have_text(["Player 2", "Player 3", "Player 4"])
    expect(page.get_by_role("link", name="Player 2")).to_be_focused()
    assert fetched == []


def test_any_order_of_rows_is_reached_with_the_focus_kept(visit):
    wrong = visit("/how-to-play/").evaluate("""async () => {
      const { patch } = await import("/static/js/live/patch.js");
      const row = (key) => ` ${key}<li data-key="${key}"><a href="#">a</a></li>`;
      const list = (keys) => Object.assign(document.createElement("ul"), {
        innerHTML: [...keys].map(row).join(""),
      });
      const orders = (left) => left ? [...left].flatMap((key) =>
        [key, ...orders(left.replace(key, "")).map((rest) => key + rest)]) : [];
      return orders("abcde").filter((order) => {
        const old = document.body.appendChild(list("abcd"));
        const link = old.querySelector("[data-key=b] a");
        link.focus();
        patch(old, list(order));
        const kept = !order.includes("b") || document.activeElement === link;
        old.remove();
        return !kept || !old.isEqualNode(list(order));
      });
    }""")
    assert wrong == []


def test_a_page_that_was_offline_catches_up_with_both_its_parts(visit):
    event, (ada,) = make_event(), funded_users(1)
    page = visit(event.get_absolute_url(), ada)
    page.context.set_offline(True)
    enter_all(event, [ada])
    with changing(event.pk) as locked:
        locked.announcement = "Coffee is served"
    page.context.set_offline(False)
    expect(page.get_by_text("Coffee is served")).to_be_visible()
    expect(page.get_by_role("heading", name="You’re in")).to_be_visible()
    page.errors[:] = [error for error in page.errors if "DISCONNECTED" not in error]


def test_a_page_that_is_turned_away_comes_back_by_itself(visit, monkeypatch):
    async def busy(*args, **options):
        raise gate.BusyError

    monkeypatch.setattr("core.serving.requests.RETRY_SECONDS", 2)
    with monkeypatch.context() as patch:
        patch.setattr(gate.Gate, "run", busy)
        page = visit("/how-to-play/", viewport=PHONE)
        expect(page.get_by_role("heading")).to_have_text("The site is very busy")
        assert_fits(page)
    expect(page.get_by_role("heading", level=1)).to_contain_text("How to play")
    page.errors[:] = [error for error in page.errors if "503" not in error]


def test_back_from_the_table_stays_on_the_event(visit):
    event, users = make_event(), funded_users(2)
    enter_all(event, users)
    page = visit(event.get_absolute_url(), users[0])
    page.reload()  # Its cookies are now settled, so Back takes this copy from the browser's cache.
    with transaction.atomic():  # No fetch between the start and the seating replaces that copy.
        with changing(event.pk) as locked:
            start_now(locked)
        lifecycle.advance(event.pk)
    expect(page.locator("#waiting-room")).to_contain_text("✓ Ready")
    page.add_init_script("navigation.onnavigate = (e) => { sessionStorage.to = e.destination.url }")
    page.go_back()
    expect(page.get_by_role("link", name="Go to your table")).to_be_visible()
    assert "/tables/" not in page.evaluate("sessionStorage.to ?? ''")


def test_a_table_that_opens_while_the_page_is_rendered_still_calls_its_player(visit, monkeypatch):
    event, users = make_event(), funded_users(2)
    enter_all(event, users)
    stamp = live._stamp

    def stamp_and_then_seat(*arguments):
        monkeypatch.setattr(live, "_stamp", stamp)
        news = stamp(*arguments)
        with changing(event.pk) as locked:
            start_now(locked)
        lifecycle.advance(event.pk)
        return news

    monkeypatch.setattr(live, "_stamp", stamp_and_then_seat)
    expect(visit(event.get_absolute_url(), users[0])).to_have_url(re.compile("/tables/"))


def test_a_page_follows_a_sign_in_in_another_tab(visit, site):
    event, (ada,) = make_event(), funded_users(1)
    enter_all(event, [ada])
    page = visit(event.get_absolute_url())
    with changing(event.pk) as locked:
        locked.announcement = "Coffee is served"
    expect(page.get_by_text("Coffee is served")).to_be_visible()  # So its socket is open.
    page.context.add_cookies([{**session_cookie(ada), "url": site}])
    come_back_to(page)
    expect(page.get_by_role("heading", name="You’re in")).to_be_visible()


def test_a_page_that_needs_a_sign_in_does_not_outlast_it(visit):
    event, director = make_event(private=True), member("Director")
    page = visit(event.get_absolute_url(), director)
    room = page.context.new_page()
    room.goto(desk_url("control", event))
    page.context.clear_cookies()
    come_back_to(page)
    expect(page.get_by_role("heading", name="Nothing here")).to_be_visible()
    expect(room.locator("input[type=password]")).to_be_visible()
    page.errors[:] = [error for error in page.errors if "404" not in error]


def test_an_entrants_page_stays_live_when_the_event_is_made_private(visit):
    event, users = make_event(), funded_users(3)
    enter_all(event, users[:1])
    page = visit(event.get_absolute_url(), users[0])
    enter_all(event, users[1:2])
    expect(page.locator("#entrants")).to_have_text("2 entered")
    with page.expect_response(page.url), changing(event.pk) as locked:
        locked.private = True
    enter_all(event, users[2:])
    expect(page.locator("#entrants")).to_have_text("3 entered")


def test_a_refund_shows_in_the_headers_balance(visit):
    event, (ada,) = make_event(), funded_users(1)
    enter_all(event, [ada])
    page = visit(event.get_absolute_url(), ada)
    expect(page.locator("[data-balance]")).to_have_text("989.00")
    with changing(event.pk) as locked:
        endings.cancel(locked, "The room is flooded.")
    expect(page.get_by_text("Every entry was refunded")).to_be_visible()
    expect(page.locator("[data-balance]")).to_have_text("1,000.00")


def test_an_event_that_ends_moves_to_the_results_and_gains_its_cash_page(clock, visit):
    (ada,) = funded_users(1)
    event = staged(clock, 2, 2, [ada], name="Friday Night")
    Seat.objects.update(ready=True)  # Or she would be taken to her table.
    mine, room = visit("/my/", ada), visit(desk_url("control", event), member("Director"))
    expect(mine.locator("#current")).to_contain_text("Friday Night")
    staging.step(event, clock)
    expect(mine.locator("#results")).to_contain_text("Friday Night")
    expect(room.get_by_role("link", name="Cash owed")).to_be_visible()


def test_the_rules_follow_a_change_and_their_tab_fits_a_phone(visit):
    event = make_event()
    page = visit(f"{event.get_absolute_url()}rules/", viewport=PHONE)
    assert page.locator(".tabs").evaluate("(tabs) => tabs.scrollWidth <= tabs.clientWidth")
    with changing(event.pk) as locked:
        locked.rules = {"hands": 17}
    expect(page.locator("#rules")).to_contain_text("17 hands")
