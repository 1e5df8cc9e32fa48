"""Three weekly qualifiers into a final. Every figure here is worked out by hand."""

import re

import pytest
from playwright.sync_api import expect

from core import clock
from tests.journeys.test_desk import confirm, follow, order, post_result, press
from tests.journeys.test_rebuy_evening import totals
from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.desk import desk_url, match_of, member
from tests.support.events import audit_problems, make_event
from tournaments.models import Event, Season
from wallet import ledger

pytestmark = pytest.mark.browser
DAY = 24 * 3600
CASH = "Confirm: I took 25.00 in cash"


class Club:
    """A qualifier costs 20 and 5. Of its pool of 80, first wins a seat worth 30, and second 50."""

    def __init__(self, visit):
        director = member("Director")
        self.director, self.desk = visit("/admin/", director), visit("/admin/", member("Cashier"))
        season = Season.objects.create(name="League", slug="league", points="10, 6, 3, 1", best=2)
        room = {"in_person": True, "director": director, "rules": {}}
        self.final = make_event(
            name="Finale", buy_in=30_00, fee=0, starts_at=clock.after(17 * DAY), **room
        )
        places = [{"seat_in": self.final.slug}, {"share": 100_00}]
        terms = {"buy_in": 20_00, "fee": 5_00, "prizes": [{"places": places}], "season": season}
        self.open(make_event(name="Qualifier", repeats_weekly=True, **room, **terms))

    def open(self, event):
        self.event = event
        self.desk.goto(desk_url("sell", event))
        self.director.goto(desk_url("control", event))

    def find(self, name, link):
        self.desk.get_by_role("searchbox").fill(name)
        press(self.desk, "Search")
        self.desk.get_by_role("link", name=re.compile(link)).click()

    def sell(self, name, *, new=False, button=CASH):
        self.find(name, "as a new player" if new else r"^Enter \(")
        if button == "Confirm":
            self.desk.get_by_text("Complimentary, or paying later").click()
            self.desk.get_by_label("The house puts the buy-in into the pool").check()
            self.desk.get_by_label("If they do not pay, why?").fill("Club voucher")
        press(self.desk, button)
        expect(self.desk.get_by_text(f"{name} is entered")).to_be_visible()

    def count(self, *best_first):
        self.director.goto(desk_url("score", self.event, match_of(self.event, 1).pk))
        for place, name in enumerate(best_first):
            self.director.get_by_label(re.compile(rf"\d {name}$")).fill(str(900 - 100 * place))

    def play(self, *best_first):
        order(self.director, "Start now")
        self.count(*best_first)
        post_result(self.director)

    def pay(self, **prizes):
        for name, prize in prizes.items():
            self.desk.goto(desk_url("owed", self.event))
            row = self.desk.get_by_role("row").filter(has_text=name)
            row.get_by_role("link", name=f"Pay in cash ({prize})").click()
            press(self.desk, f"Confirm: pay {prize}")
        follow(self.desk, "All cash owed")
        expect(self.desk.get_by_text("Nothing is owed either way")).to_be_visible()
        return totals(self.desk)["Cash in the till"]

    def in_the_final(self):
        return sorted(self.final.entries.filter(status="entered").values_list("user__name"))


def first_week(club):
    for name in ("Ann", "Cy", "Dee"):
        club.sell(name, new=True)
    club.sell("Bob", new=True, button="Paid by card")
    club.play("Ann", "Bob", "Cy", "Dee")
    assert club.pay(Bob="50.00") == "25.00"


def second_week(club):
    """Dee gives another name, Eve is the house's guest, and two stacks are mixed up."""
    club.sell("Bob")
    club.sell("Cy")
    club.sell("Deirdre", new=True)
    club.sell("Eve", new=True, button="Confirm")
    club.play("Cy", "Deirdre", "Eve", "Bob")
    expect(club.desk.get_by_text("is over")).to_be_visible()
    assert club.in_the_final() == [("Ann",), ("Cy",)]

    club.count("Deirdre", "Cy", "Eve", "Bob")
    press(club.director, "Preview a correction")
    club.director.get_by_label("Take it back, and withdraw their entry").check()
    club.director.get_by_label("Reason").fill("Two stacks were swapped")
    press(club.director, "Correct the result")
    expect(club.director.locator(".messagelist .success")).to_be_visible()
    assert club.in_the_final() == [("Ann",), ("Deirdre",)]
    assert club.pay(Cy="50.00") == "25.00"

    follow(club.desk, "Members")
    club.desk.get_by_role("searchbox").fill("dee")
    follow(club.desk, "Dee")
    follow(club.desk, "Merge with a duplicate")
    club.desk.get_by_role("searchbox").fill("deirdre")
    row = club.desk.get_by_role("row").filter(has_text="Deirdre")
    row.get_by_role("link", name="Preview a merge").click()
    press(club.desk, "Merge them")
    expect(club.desk.get_by_text("The two records are now one")).to_be_visible()


def third_week(club):
    for name in ("Ann", "Bob", "Dee", "Eve"):
        club.sell(name)
    club.play("Bob", "Eve", "Dee", "Ann")
    expect(club.desk.get_by_text("is over")).to_be_visible()
    assert club.pay(Eve="50.00") == "50.00"
    follow(club.desk, "Count and close the till")
    for label, text in {"Float": "20", "Cash counted": "69", "Note": "Wrong change"}.items():
        club.desk.get_by_label(label).fill(text)
    press(club.desk, "Close the till")
    expect(club.desk.get_by_text("Closed. The till is 1.00 short.")).to_be_visible()
    assert_accessible(club.desk)


def the_final(club):
    """Three seats and Cy's 30 make 120, which is dealt by chips."""
    assert club.in_the_final() == [("Ann",), ("Bob",), ("Dee",)]
    club.find("Cy", r"^Enter \(")
    press(club.desk, "Confirm: I took 30.00 in cash")
    follow(club.desk, "Players")
    press(club.desk, "Check in all")
    order(club.director, "Start now")
    follow(club.director, "Record a deal")
    for name, chips in {"Ann": 800, "Bob": 600, "Dee": 400, "Cy": 200}.items():
        club.director.get_by_label(f"Chips of {name}").fill(str(chips))
    press(club.director, "Split by chips")
    expect(club.director.get_by_label("Amount for Ann")).to_have_value("48.00")
    confirm(club.director, "All four agreed")
    assert club.pay(Ann="48.00", Bob="36.00", Dee="24.00", Cy="12.00") == "-90.00"


def test_three_qualifiers_a_merge_a_free_seat_a_correction_and_a_deal(visit):
    club = Club(visit)
    first_week(club)
    for week in (second_week, third_week):
        club.open(Event.objects.get(previous=club.event))
        week(club)
    club.open(club.final)
    the_final(club)

    table = visit("/seasons/league/", viewport=PHONE)
    # The best two of Bob's 6, 1, 10; Dee's 1, 10, 3; Ann's 10, 1; Cy's 3, 6; and Eve's 3, 6.
    expect(table.locator(".season-table tbody th a")).to_have_text(
        ["Bob", "Dee", "Ann", "Cy", "Eve"]
    )
    expect(table.locator(".season-table .score")).to_have_text(["16", "13", "11", "9", "9"])
    expect(table.locator(".season-table td:first-child")).to_have_text(["1", "2", "3", "4", "4"])
    assert_fits(table)
    table.goto("/seasons/league/screen/")
    expect(table.get_by_role("button", name="Full screen")).to_be_visible()
    # Eleven fees of 5, less Eve's buy-in and the lost 1: 9 in the four tills, and Bob's 25 by card.
    assert ledger.balance(ledger.house_account()) == 34_00
    assert [-ledger.balance(one) for one in (ledger.outside_account(), ledger.card_account())] == [
        9_00,
        25_00,
    ]
    assert audit_problems() == []
