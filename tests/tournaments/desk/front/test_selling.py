import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from tests.support.desk import desk_url, hidden_fields, member
from tests.support.evenings import Evening
from tests.tournaments.desk.front.conftest import Desk, words
from tournaments import audit
from tournaments.models import Event
from tournaments.money import report

EXTRAS = [{"name": "Mulligan", "price": 3_00, "to": "pool"}]
HEATS = {
    "rules": {"table_size": 3},
    "sessions": "as_they_fill",
    "tables_at_once": 2,
    "table_names": ["Red", "Blue"],
    "reentry": {"attempts": 2, "buy_in": 4_00, "fee": 0},
    "sales_minutes": 60,
    "stages": [{"advance": 1}, {"auto": True}, {}],
    "extras": EXTRAS,
}
FIXED = HEATS | {
    "sessions": [{"minutes": 0}, {"minutes": 20}, {"minutes": 40}],
    "tables_at_once": 1,
    "table_names": [],
}


def confirm(desk, page, **typed):
    return desk.client.post(page.request["PATH_INFO"], hidden_fields(page) | typed, follow=True)


def sale_page(desk, entry):
    return desk.client.get(desk_url("sale", desk.event, entry.pk), follow=True)


def till(event):
    return report.totals(event)["Cash in the till"]


@pytest.fixture
def room(db, clock, client):
    def make(guests, settings):
        evening = Evening(clock, guests, **settings)
        return evening, Desk(client, evening.event, member("Cashier", "Cass"))

    return make


@pytest.fixture
def after_a_heat(room):
    """Guest 1 has won the first, and guests 2 and 3 are out. Guest 4 waits for the second."""
    evening, desk = room(4, HEATS)
    evening.order("start")
    evening.play_tables()
    return evening, desk


def test_e15_an_entry_with_extras_is_one_sale_that_ends_on_its_slip(room):
    evening, desk = room(3, HEATS)
    assert "Enter Ann as a new player (10.00)" in words(desk.get("sell", q="Ann"))
    page = desk.get("walk_in", name="Ann")
    typed = {"name": "Ann", "check_in": "on", "extra-0": 5_00, "extra-1": 3_00}
    done = confirm(desk, page, **typed)
    said, card = words(done), desk.entry("Ann").entrant.card
    assert (done.request["PATH_INFO"], done.context["words"]) == (desk.url("sell"), "")
    assert "Ann is entered. 18.00 goes in the till." in said
    assert re.search(rf"Session 2 Time .* or later Table Blue Seat {card.seat} ", said)
    assert "If another table comes free first" in said
    assert "Entry 10.00Add-on 5.00Mulligan 3.00 Paid 18.00" in said
    again = words(confirm(desk, page, **typed))
    assert re.search(
        "Already entered by Cass on .* Do not take the money again.* Table Blue", again
    )
    assert till(evening.event) == 48_00
    assert desk.log()[3:] == ["Registered a walk-in", "Sold an add-on", "Sold an extra"]


@pytest.mark.parametrize("stale", [{"extra-1": 2_00}, {"extra-7": 0}, {"price": 9_00}])
def test_a_sale_that_fails_in_part_sells_nothing(room, stale):
    evening, desk = room(0, HEATS)
    page = confirm(desk, desk.get("walk_in"), name="Ann", **{"extra-0": 5_00} | stale)
    assert re.search("price has changed|not on offer", page.text)
    assert (page.context["form"]["name"].value(), 0 in page.context["ticked"]) == ("Ann", True)
    assert (till(evening.event), desk.log(), User.objects.filter(name="Ann").count()) == (0, [], 0)


def test_c3_a_rebuy_is_sold_once_whoever_presses(after_a_heat):
    evening, desk = after_a_heat
    other = Desk(Client(), evening.event, member("Cashier", "Otto"))
    found = words(desk.get("sell", q="guest"))
    assert found.count("Re-buy (4.00)") == 2
    assert "already has a seat in a later round" in found
    assert "already has an attempt waiting" in found
    mine, theirs = (sale_page(one, evening.entry(2)) for one in (desk, other))
    said = words(confirm(desk, mine, **{"extra-1": 3_00}))
    assert "Guest 2 has a re-buy. 7.00 goes in the till." in said
    assert "Session 2 Time When called Table Blue" in said
    assert "Re-buy, attempt 2 4.00Mulligan 3.00" in said
    for who, page in ((desk, mine), (other, theirs)):
        said = words(confirm(who, page, **{"extra-0": 5_00}))
        assert re.search("Already sold by Cass on .* Do not take the money again", said)
    assert (till(evening.event), desk.log().count("Sold a re-buy")) == (47_00, 1)


def test_a_slip_follows_its_session_to_the_table(after_a_heat):
    evening, desk = after_a_heat
    evening.rebuy(2), evening.rebuy(3)
    berth = evening.entry(3).entrant.berths.get(attempt=2)
    said = words(desk.get("sell", slip=evening.entry(3).pk))
    assert f"Session 2 Time Now Table {berth.match.table_name} Seat {berth.seat} Re-buy" in said
    assert f"2 attempts Session 2, table Blue, seat {berth.seat}" in words(desk.get("players"))


def test_e4_the_page_counts_down_and_then_sells_nothing(after_a_heat):
    evening, desk = after_a_heat
    page = sale_page(desk, evening.entry(2))
    evening.advance(3000)
    assert "Sales end in 10:00" in words(desk.get("sell"))
    evening.clock.advance(600)
    assert "Sales have ended." in words(confirm(desk, page))
    said = words(desk.get("sell", q="Guest 2"))
    assert ("Re-buy (" in said, "as a new player" in said) == (False, False)
    assert till(evening.event) == 40_00


def test_the_desk_is_not_told_why_an_account_cannot_buy_again(after_a_heat, clock):
    evening, desk = after_a_heat
    entry = evening.entry(2)
    User.objects.filter(pk=entry.user_id).update(
        excluded_until=evening.event.starts_at.replace(year=2999)
    )
    said = words(confirm(desk, sale_page(desk, entry)))
    assert "This account cannot buy again. Its owner can sign in to see why." in said
    assert till(evening.event) == 40_00


def test_a_rebuy_is_taken_back_once_and_only_before_it_is_seated(after_a_heat):
    evening, desk = after_a_heat
    entry = evening.entry(2)
    confirm(desk, sale_page(desk, entry), **{"extra-1": 3_00})
    query = f"?entry={entry.pk}&amp;attempt=2"
    assert query in desk.cash_page(entry).text
    query = query.replace("amp;", "")
    first, second = (hidden_fields(desk.get("take_back", entry=entry.pk, attempt=2)) for _ in "ab")
    typed = {"reason": "Wrong guest", "handed_back": 7_00}
    assert (
        "has changed" in desk.post("take_back", query, **first | typed | {"handed_back": 4_00}).text
    )
    assert "taken back and refunded" in desk.post("take_back", query, **first | typed).text
    for form in (first, second):
        assert "Already taken back by Cass" in desk.post("take_back", query, **form | typed).text
    assert (till(evening.event), evening.entry(2).entrant.attempts) == (40_00, 1)
    evening.rebuy(2), evening.rebuy(3)
    assert "only the director" in desk.post("take_back", query, **second | typed).text
    assert not list(audit.problems())


def test_e1_a_buyer_picks_a_session_and_changes_it_at_the_desk(room):
    evening, desk = room(2, FIXED)
    page = desk.get("walk_in")
    assert re.search(
        r"Session 1, [\w :]+ 1 seat left.*Session 2, [\w :]+ 3 seats left", words(page)
    )
    evening.sell()
    assert "Session 1 is full." in confirm(desk, page, name="Ann", session=1).text
    said = words(confirm(desk, page, name="Ann", session=3))
    assert "Session 3" in said
    assert "Check in at the desk to draw your table and seat." in said
    ann = desk.entry("Ann")
    said = words(confirm(desk, sale_page(desk, ann), session=2, **{"extra-1": 3_00}))
    assert "Ann is checked in. 3.00 goes in the till." in said
    time = desk.entry("Ann").entrant.session.starts_at.astimezone(evening.event.zone)
    assert re.search(rf"Session 2 Time {time:%H:%M} .* Table 1 Seat \d", said)
    assert "Session 1 is full." in desk.cash(ann, "session", session=1).text
    assert "Session 3 Time" in words(desk.cash(ann, "session", session=3))
    assert desk.log().count("Changed a session") == 2


def test_e3_somebody_who_missed_their_session_is_checked_in_and_sent_to_the_director(room):
    evening, desk = room(2, FIXED)
    late = evening.sell(check_in=False)
    evening.order("start")
    assert "Missed their session" in desk.get("players", show="missed").text
    said = words(confirm(desk, sale_page(desk, late)))
    assert "Ask the director for another seat, or a refund." in said
    assert "/act/" not in desk.get("players").text
    desk.client.force_login(evening.director)
    for order in ("move", "refund"):
        assert f"/act/{order}/?entry={late.pk}" in desk.get("sell", q="Guest 3").text
    orders = [label for _, label in desk.cash_page(late).context["orders"]]
    assert orders == ["Give a seat", "Refund", "Seating wishes"]


def test_somebody_who_left_enters_again_as_themselves(desk):
    desk.walk_in("Ann", born="1980-01-01")
    entry = desk.entry("Ann")
    form = hidden_fields(desk.get("remove", entry=entry.pk))
    desk.post("remove", f"?entry={entry.pk}", reason="Ill", handed_back=11_00, **form)
    assert "Enter (11.00)" in words(desk.get("sell", q="ann"))
    page = sale_page(desk, entry)
    assert "Ann is entered." in confirm(desk, page).text
    assert "Already entered by Cass" in confirm(desk, page).text
    assert (desk.event.entries.get().pk, till(desk.event)) == (entry.pk, 11_00)


def test_a_simple_event_says_nothing_of_sessions(desk):
    said = words(desk.walk_in("Ann"))
    assert "Your table and seat are drawn at the start." in said
    pages = [said, *(words(desk.get(name, q="Ann")) for name in ("sell", "walk_in", "players"))]
    assert not re.search("(?i)session|attempt|re-buy", " ".join(pages))
    Event.objects.update(in_person=False)
    assert "played online" in desk.get("sell").text


def test_a_search_shows_the_exact_name_first_and_costs_the_same_for_more_matches(room):
    _, desk = room(2, HEATS | {"rules": {}})

    def search(typed):
        with CaptureQueriesContext(connection) as made:
            return desk.get("sell", q=typed).context, len(made)

    _, few = search("guest")
    for name in ("A guest", "Z guest", "Guest"):
        desk.walk_in(name)
    found, more = search("guest")
    assert (found["matches"][0][0].entry, more) == (desk.entry("Guest"), few)
    assert found["meant"] == desk.entry("Guest")
