import re

import pytest
from django.core import mail
from playwright.sync_api import expect

from bracket.rounds.seating import Bought
from tables.models import Move, Seat, Table
from tests.support.browser import PHONE, go_to
from tests.support.events import audit_problems, make_event
from tests.support.people import PASSWORD
from tests.support.table_page import take_turn
from tests.support.tables import stack_shoes
from tests.support.waiting import wait_for
from tournaments.entries import bots
from tournaments.models import Event
from tournaments.running.locking import changing
from wallet.money import format_money
from wallet.play_money import STARTING_BALANCE

pytestmark = pytest.mark.browser

MY_TURN = "#controls[data-turn=true][data-ready=true]"


def sign_up(page, name):
    """From an event's page, and back to it."""
    page.get_by_role("link", name="Sign up to enter").click()
    page.get_by_label("Public name").fill(name)
    page.get_by_label("Date of birth").fill("1990-05-17")
    page.get_by_label("Email").fill(address := f"{name.lower()}@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("main").get_by_role("button", name="Sign up").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Check your mail")
    letter = next(one for one in mail.outbox if one.to == [address])
    go_to(page, re.search(r"http://\S+", letter.body)[0])
    page.get_by_role("button", name="Confirm").click()


def head_start(event, round_, entrants=None):
    people = event.entries.exclude(user__kind="bot").values_list("user", flat=True)
    return dict.fromkeys(people, Bought(chips=50_000 if round_.number == 1 else 0))


def play_until(pages, done):
    while not done():
        wait_for(lambda: sum(map(take_turn, pages)) or done(), "a turn")


def test_B5_two_people_and_twelve_bots_play_to_the_payout(visit, monkeypatch):
    event = make_event(
        format="elimination",
        sit_and_go=True,
        capacity=14,
        break_seconds=1,
        rules={"hands": 2, "seconds": 120, "max_bet": 1_000},
        final_rules={"hands": 1, "max_bet": 100_000},
    )
    # A lead that two hands cannot wipe out makes sure that both people reach the final.
    monkeypatch.setattr("tournaments.money.add_ons.purchases", head_start)
    stack_shoes(monkeypatch, "9H 7D 4C 8S 6H 9C 7S 5D")  # No dealer blackjack ends the first hand.
    home = event.get_absolute_url()
    ada, bob, visitor = visit(home), visit(home, viewport=PHONE), visit(home)
    for page, name in ((ada, "Ada"), (bob, "Bob")):
        sign_up(page, name)
        page.get_by_role("button", name="Enter for 11.00").click()
        expect(page.locator(".your-part h2")).to_have_text("You’re in")
    expect(visitor.locator("#entrants")).to_have_text("2 of 14 entered")
    with changing(event.pk) as locked:
        bots.fill(locked, 14)

    def table_of(name, round_number):
        seats = Seat.objects.filter(user__name=name, table__match__round__number=round_number)
        return seats.get().table

    expect(visitor.locator("#event-status")).to_have_text("Live")
    first = table_of("Ada", 1)
    expect(ada).to_have_url(re.compile(first.code))
    go_to(visitor, first.get_absolute_url())
    mid_hand = ada.locator(f"{MY_TURN}[data-mode=play]")
    while not mid_hand.count():
        assert Table.objects.get(pk=first.pk).is_open
        take_turn(bob)
        if ada.locator(f"{MY_TURN}:not([data-mode=play])").count():
            take_turn(ada)
    ada.reload()
    expect(mid_hand).to_be_visible()
    expect(visitor.get_by_role("main")).to_contain_text("Ada")

    play_until([ada, bob], lambda: Table.objects.count() == 3)
    expect(visitor.locator("#result")).to_be_visible()
    final = table_of("Ada", 2)
    for page in (ada, bob):
        expect(page).to_have_url(re.compile(final.code))
    go_to(visitor, home)
    play_until([ada, bob], Event.objects.filter(pk=event.pk, status="finished").exists)

    expect(visitor.locator(".your-part")).to_contain_text("Won by")
    for page, name in ((ada, "Ada"), (bob, "Bob")):
        entry = event.entries.get(user__name=name)
        assert entry.place <= 6
        expect(page.locator(".your-part h2")).to_have_text(re.compile("You (won|finished)"))
        page.reload()
        balance = format_money(STARTING_BALANCE - 11_00 + entry.prize)
        expect(page.locator("[data-balance]")).to_have_text(balance)
    assert sum(event.entries.values_list("prize", flat=True)) == 140_00
    assert not Move.objects.filter(order__contains="timeout").exists()
    assert audit_problems() == []
