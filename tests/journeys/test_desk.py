"""A director's evening, through the pages."""

import re
from io import StringIO

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from core import clock
from tables.models import Table
from tests.support.browser import PHONE, assert_fits
from tests.support.desk import desk_url, give_order, match_of, member
from tests.support.events import enter_all, enter_bots, make_event
from tests.support.people import make_user
from tests.support.tables import seat_in_order, state_of
from tournaments.models import Event
from tournaments.money import report

pytestmark = pytest.mark.browser


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def order(page, name, reason=None):
    follow(page, "Control room")
    follow(page, name)
    confirm(page, reason)


def confirm(page, reason=None):
    if reason:
        page.get_by_label("Reason").fill(reason)
    press(page, "Confirm")
    expect(page.locator(".messagelist .success")).to_be_visible()


def fill_stacks(page, *stacks):
    expect(page.locator("[name^=chips_]")).to_have_count(len(stacks))
    for seat, stack in enumerate(stacks, start=1):
        page.fill(f"[name=chips_{seat}]", str(stack))


def post_result(page):
    press(page, "These are the final stacks")
    press(page, "Post the result")
    expect(page.get_by_text("is posted")).to_be_visible()


def name_at(match, seat):
    return match.berths.get(seat=seat).entrant.user.name


def set_up_and_start(desk, tmp_path):
    desk.get_by_label("Name").fill("Deck Five Open")
    desk.get_by_label("Format").select_option("cruise")
    desk.fill("[name=starts_at_0]", f"{clock.after(2 * 24 * 3600):%Y-%m-%d}")
    desk.fill("[name=starts_at_1]", "20:00")
    desk.get_by_label("Buy-in").fill("20")
    desk.get_by_label("In person").check()
    press(desk, "Save")
    press(desk, "Publish")
    desk.get_by_role("navigation", name="This event").get_by_role("link", name="Players").click()
    follow(desk, "Import entrants")
    rows = "".join(f"Guest {number};{number + 5}.04.1980\r\n" for number in range(1, 24))
    (listing := tmp_path / "guests.csv").write_text(f"Deck five\r\n\r\nName;Born\r\n{rows}")
    desk.set_input_files("[type=file]", listing)
    press(desk, "Preview")
    press(desk, "Confirm import")
    press(desk, "Check in all")
    order(desk, "Start now")
    return Event.objects.get()


def test_a_23_player_cruise_evening_from_import_to_cash_payout(visit, tmp_path):
    desk = visit("/admin/tournaments/event/add/", member("Director"))
    event = set_up_and_start(desk, tmp_path)
    phone = visit(desk_url("scores", event), member("Scorekeeper"), PHONE)
    public = visit(f"/events/{event.slug}/bracket/")

    follow(phone, "Semi-final, table 1")
    fill_stacks(phone, 1234.5, 500, 400, 300, 200, 100)
    press(phone, "Post the count")
    expect(public.get_by_text("1,234.5")).to_be_visible()

    follow(phone, "Semi-final, table 1")
    fill_stacks(phone, 700, 700, 400, 300, 200, 100)
    press(phone, "These are the final stacks")
    expect(phone.get_by_role("alert")).to_contain_text("Deal 2 extra hands, from 700 chips each")
    assert_fits(phone)
    phone.fill("[name=tiebreak_1]", "2")
    phone.fill("[name=tiebreak_2]", "1")
    post_result(phone)

    tables = [match_of(event, 1, number) for number in range(1, 5)]
    cheat = name_at(tables[1], 1)
    desk.goto(desk_url("players", event))
    row = desk.get_by_role("row").filter(has=desk.get_by_text(cheat, exact=True))
    row.get_by_role("link", name="Disqualify").click()
    confirm(desk, "Left the table")
    for match in tables[1:]:
        follow(phone, str(match))
        fill_stacks(phone, *(900 - 100 * seat for seat in range(match.berths.count())))
        post_result(phone)
    order(desk, "End the break now")

    desk.goto(desk_url("score", event, tables[2].pk))
    desk.fill("[name=chips_3]", "1700")
    press(desk, "Preview a correction")
    expect(desk.get_by_text(re.compile(f"{name_at(tables[2], 3)} takes seat"))).to_be_visible()
    desk.get_by_label("Reason").fill("A stack of black chips was missed")
    press(desk, "Correct the result")
    expect(desk.get_by_text("is corrected")).to_be_visible()

    final = match_of(event, 2)
    finalists = {name_at(match, seat) for match, seat in zip(tables, (2, 2, 3, 1), strict=True)}
    assert {name_at(final, seat) for seat in range(1, 5)} == finalists
    follow(phone, "Final, table 1")
    fill_stacks(phone, 100, 200, 300, 400)
    post_result(phone)

    expect(public.locator("#event-status")).to_have_text("Finished")
    desk.goto(desk_url("owed", event))
    for left in (2, 1, 0):
        desk.get_by_role("link", name="Pay in cash").first.click()
        desk.get_by_role("button", name="Confirm: pay").click()
        expect(desk.get_by_text("Now hand")).to_be_visible()
        desk.get_by_role("link", name="All cash owed").click()
        expect(desk.get_by_role("heading", name="Cash owed")).to_be_visible()
        expect(desk.get_by_role("link", name="Pay in cash")).to_have_count(left)
    assert event.entries.get(place=1, prize=230_00).user.name == name_at(final, 4)
    assert event.entries.get(user__name=cheat).place == 23
    totals = report.totals(event)
    assert (totals["Prizes paid"], totals["Cash in the till"]) == (460_00, 0)
    call_command("audit", stdout=(audit := StringIO()))
    assert audit.getvalue().startswith("All agree")


def test_a_paused_table_resumes_with_the_time_that_was_left(visit, client, monkeypatch):
    seat_in_order(monkeypatch)
    ada, director = make_user("Ada"), member("Director")
    event = make_event(rules={"seconds": 300})
    enter_all(event, [ada])
    enter_bots(event, 1)
    client.force_login(director)
    give_order(client, event, "start")
    player = visit(event.get_absolute_url(), ada)
    my_turn = player.locator("#controls[data-turn=true][data-ready=true]")
    expect(my_turn).to_be_visible()

    desk = visit(desk_url("control", event), director)
    follow(desk, "Pause")
    confirm(desk)
    expect(my_turn).to_be_hidden()
    table = Table.objects.get()
    paused = state_of(table)
    left = paused.deadline - paused.paused_at
    expect(desk.get_by_text(f"{left // 1000} s left")).to_be_visible()

    follow(desk, "Resume")
    confirm(desk)
    expect(my_turn).to_be_visible()
    resumed_at = table.moves.get(order="resume").at
    assert resumed_at > paused.paused_at
    assert state_of(table).deadline == resumed_at + left
    player.locator("#controls [data-act=wager]").click()
    expect(player.locator("#controls")).not_to_have_attribute("data-mode", "bet")
    assert table.moves.filter(order="move 1 bet 5").exists()
