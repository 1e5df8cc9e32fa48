"""“Best five and a draw”: 30 people on two tables, from the first sale to the till."""

import re

import pytest
from playwright.sync_api import expect

from bracket.models import Match
from core import clock
from tests.journeys.test_desk import confirm, follow, order, post_result, press
from tests.support.browser import PHONE, assert_fits
from tests.support.desk import desk_url, member
from tests.support.evenings import FILES
from tests.support.events import audit_problems
from tournaments.models import Event

pytestmark = pytest.mark.browser
PROJECTOR = {"width": 1920, "height": 1080}
# By guest. Guest 2 makes this on a re-buy, and ties with Guest 20 for the fifth seat.
BEST = {3: 1500, 9: 1400, 15: 1300, 30: 1200, 20: 1100}


class Room:
    def __init__(self, visit):
        self.director = visit("/admin/tournaments/event/", member("Director"))
        follow(self.director, "Upload an event file")
        self.director.set_input_files("[type=file]", FILES / "best-five-and-a-draw.json")
        self.director.fill("[name=starts_at_0]", f"{clock.after(2 * 24 * 3600):%Y-%m-%d}")
        self.director.fill("[name=starts_at_1]", "19:00")
        press(self.director, "Make a draft")
        press(self.director, "Publish")
        expect(self.director.get_by_text("The event is published")).to_be_visible()
        self.event = event = Event.objects.get()
        self.desk = visit(desk_url("sell", event), member("Cashier"))
        self.phone = visit(desk_url("scores", event), member("Scorekeeper"), PHONE)
        self.screen = visit(f"/events/{event.slug}/screen/", viewport=PROJECTOR)

    def sell(self, guest, link, takes, add_on=False):
        """Gives the slip."""
        search = self.desk.get_by_role("searchbox")
        search.fill(name := f"Guest {guest:02}")
        press(self.desk, "Search")
        self.desk.get_by_role("link", name=re.compile(link.format(name))).click()
        if add_on:
            self.desk.get_by_label("Add-on").check()
        press(self.desk, f"Confirm: I took {takes} in cash")
        slip = self.desk.get_by_role("region", name="Slip")
        expect(slip).to_contain_text(name)
        expect(search).to_be_focused()
        return slip

    def enter(self, guest):
        return self.sell(guest, "Enter {} as a new player", "25.00")

    def match(self, session, round_number=1):
        return Match.objects.get(round__number=round_number, session__number=session)

    def guests_at(self, match):
        names = match.berths.order_by("seat").values_list("entrant__user__name", flat=True)
        return [int(name.split()[1]) for name in names]

    def post(self, match, stacks):
        follow(self.phone, str(match))
        # A short heat keeps the seats that were drawn, so they may not run from 1.
        for berth, guest in zip(match.berths.order_by("seat"), self.guests_at(match), strict=True):
            self.phone.fill(f"[name=chips_{berth.seat}]", str(stacks.get(guest, 300 + guest)))
        assert_fits(self.phone)
        post_result(self.phone)

    def wait_for_call(self, name):
        expect(self.phone.get_by_role("link", name=name)).to_be_visible()


def open_the_evening(room):
    for guest in range(1, 30):
        slip = room.enter(guest)
    seat = room.event.entries.get(user__name="Guest 29").entrant.card.seat
    expect(slip).to_contain_text(re.compile(rf"Session\s+5.*Table\s+1\s+Seat\s+{seat}", re.DOTALL))
    order(room.director, "Start now")
    expect(room.screen.get_by_text(re.compile("take your seats"))).to_be_visible()

    follow(room.director, "Move Guest 01")
    swap = room.director.get_by_role("option", name="swap with Guest 07").get_attribute("value")
    room.director.get_by_label("Move to").select_option(swap)
    confirm(room.director, "They came with Guest 02")
    assert sorted(room.guests_at(room.match(1))) == [2, 3, 4, 5, 6, 7]
    for session in (1, 2):
        order(room.director, f"Start dealing session {session}")


def play_the_heats(room):
    follow(room.phone, str(room.match(1)))
    room.phone.get_by_label("Broke on hand").fill("4")
    press(room.phone, "Guest 06 is broke")
    expect(room.sell(6, "Re-buy", "10.00")).to_contain_text(re.compile(r"Session\s+5"))
    room.phone.goto(desk_url("scores", room.event))
    room.post(room.match(1), BEST | {6: 0})
    room.post(room.match(2), BEST)
    for session in (3, 4):
        room.wait_for_call(f"session {session}")
        order(room.director, f"Start dealing session {session}")
    room.sell(2, "Re-buy", "15.00", add_on=True)
    room.sell(8, "Re-buy", "10.00")
    expect(room.enter(30)).to_contain_text(re.compile(r"Session\s+6"))
    expect(room.screen.get_by_text("780.00").first).to_be_visible()
    room.post(room.match(3), BEST)
    room.post(room.match(4), BEST)
    order(room.director, "End sales")
    expect(room.desk.get_by_text("Sales have ended")).to_be_visible()
    for session in (5, 6):
        room.wait_for_call(f"session {session}")
        room.post(room.match(session), BEST | {2: 1100})


def play_off_and_draw(room):
    room.wait_for_call("playoff")
    assert sorted(room.guests_at(room.match(7))) == [2, 20]
    room.post(room.match(7), {2: 1300, 20: 900})
    order(room.director, "End the break now")
    expect(room.screen.get_by_text("Second Chance draw").first).to_be_visible()
    room.wait_for_call("Final")
    final = room.match(1, 2)
    [drawn] = set(room.guests_at(final)) - {2, 3, 9, 15, 30}
    tickets = room.event.bracket.draws.get().holders.rows
    assert (len(tickets), sum(held for *_, held in tickets)) == (25, 27)
    room.post(final, {30: 2000, 2: 1500, drawn: 1000})
    return drawn


def totals(page):
    names, amounts = (page.locator(f".totals {tag}").all_inner_texts() for tag in ("dt", "dd"))
    return dict(zip(names, amounts, strict=True))


def pay_out(room, drawn):
    desk = room.desk
    expect(room.screen.get_by_text("Final result").first).to_be_visible()
    desk.goto(desk_url("owed", room.event))
    # 30 entries of 25, three re-buys of 10 and an add-on of 5.
    assert totals(desk)["Cash in the till"] == "785.00"
    # 50, 30 and 20% of 780, rounded down to fives. First place takes what that leaves.
    for guest, prize in [(30, "395.00"), (2, "230.00"), (drawn, "155.00")]:
        row = desk.get_by_role("row").filter(has_text=f"Guest {guest:02}")
        row.get_by_role("link", name=f"Pay in cash ({prize})").click()
        press(desk, f"Confirm: pay {prize}")
        follow(desk, "All cash owed")
    expect(desk.get_by_text("Nothing is owed either way")).to_be_visible()
    assert totals(desk)["Cash in the till"] == "5.00"  # the dealers'


def test_an_evening_with_rebuys_a_late_arrival_a_move_and_a_tie_at_the_cut(visit):
    room = Room(visit)
    open_the_evening(room)
    play_the_heats(room)
    pay_out(room, play_off_and_draw(room))
    assert audit_problems() == []
