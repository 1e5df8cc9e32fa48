import re

import pytest
from playwright.sync_api import expect

from bracket.models import Session
from core import clock
from tables.models import Table
from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.events import audit_problems, enter_all, enter_bots, funded_users, make_event
from tests.support.table_page import take_turn
from tests.support.waiting import wait_for
from tournaments.models import Event
from tournaments.running.locking import changing

pytestmark = pytest.mark.browser

AT_A_TABLE = re.compile("/tables/")


def play_until(pages, done):
    while not done():
        wait_for(lambda: sum(map(take_turn, pages)) or done(), "a turn")


def play_table(count, *pages):
    """Their pages take them to it, and back to the event once it is over."""
    for page in pages:
        expect(page).to_have_url(AT_A_TABLE)
    play_until(pages, lambda: Table.objects.exclude(finished_at=None).count() >= count)


def test_e1_e2_two_online_sessions_with_a_reentry(visit):
    # One hand at the minimum cannot wipe out a hundred chips, so whoever buys them wins.
    event = make_event(
        sessions=[{"minutes": 0}, {"minutes": 60}],
        tables_at_once=1,
        reentry={"attempts": 2, "buy_in": 5_00, "fee": 0},
        extras=[{"name": "A head start", "price": 2_00, "to": "pool", "chips": 100}],
        stages=[{"advance": 1}, {}],
        rules={"hands": 1, "table_size": 2, "seconds": 120, "add_on_chips": 0},
        final_rules={"hands": 1},
        break_seconds=1,
    )
    users, home = funded_users(3), event.get_absolute_url()
    ada, bob, cy = visit(home, users[0]), visit(home, users[1], PHONE), visit(home, users[2])
    assert_accessible(bob)
    for page, session in ((ada, 1), (bob, 1), (cy, 2)):
        page.get_by_label(f"Session {session}").check()
        page.get_by_role("button", name="Enter for 11.00").click()
        expect(page.locator(".your-part")).to_contain_text(f"You play in session {session}")
    expect(ada.locator("#session-list tbody tr")).to_contain_text(["Full", "1 seat left"])
    ada.get_by_role("button", name="Buy “A head start”").click()
    expect(ada.get_by_text("You have bought that extra.")).to_be_visible()

    with changing(event.pk) as locked:
        locked.starts_at = clock.now()
    play_table(1, ada, bob)
    expect(ada.locator(".your-part h2")).to_have_text("You go on")
    expect(bob.locator("#reenter")).to_contain_text("You have 1 try left")
    expect(ada.locator("#reenter")).to_have_count(0)
    assert_fits(bob)
    assert_accessible(bob)
    bob.get_by_role("button", name="Re-enter for 5.00").click()
    expect(bob.locator(".your-part h2")).to_have_text("You’re in again")
    bob.get_by_role("button", name="Buy “A head start”").click()
    expect(bob.get_by_text("You have bought that extra.")).to_be_visible()
    expect(cy.locator("#entrants")).to_have_text("3 entered, with 4 attempts")

    with changing(event.pk):
        Session.objects.filter(round__number=1, number=2).update(starts_at=clock.now())
    play_table(2, bob, cy)
    expect(ada).to_have_url(AT_A_TABLE)
    expect(bob).to_have_url(re.compile(Table.objects.get(match__round__number=2).code))
    play_until([ada, bob], Event.objects.filter(pk=event.pk, status="finished").exists)

    expect(cy.locator(".your-part h2")).to_have_text("You finished 3rd")
    assert sum(event.entries.values_list("prize", flat=True)) == 3 * 10_00 + 5_00 + 2 * 2_00
    assert audit_problems() == []


def test_e2_somebody_who_is_out_is_told_at_the_table_that_they_can_play_again(visit):
    event = make_event(
        reentry={"buy_in": 5_00, "fee": 0},
        sales_minutes=60,
        rules={"hands": 3, "table_size": 3, "seconds": 120},
    )
    users = funded_users(2)
    enter_all(event, users)
    enter_bots(event, 1)
    with changing(event.pk) as locked:
        locked.starts_at = clock.now()
    wait_for(Table.objects.exists, "the table")
    ada, bob = (visit(Table.objects.get().get_absolute_url(), one, PHONE) for one in users)
    expect(ada.locator("#facts li")).to_have_text(["Hand 1 of 3", "Top stack wins"])
    ada.get_by_role("button", name="Menu").click()
    ada.get_by_role("button", name="Give up").click()
    expect(ada.locator("#give-up")).to_contain_text("this attempt wins nothing")
    ada.get_by_role("button", name="Yes, give up").click()
    play_until([bob], lambda: Table.objects.get().summary.get("hand"))
    expect(bob.locator("#play-again")).to_be_hidden()
    ada.get_by_role("link", name="Play again for 5.00").click()
    expect(ada.get_by_role("button", name="Re-enter for 5.00")).to_be_visible()
