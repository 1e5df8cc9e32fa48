import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bracket.models import Berth
from tests.support.evenings import Evening
from tests.tournaments.desk.front.conftest import Desk, words
from tournaments.models import Event, Item
from tournaments.money import cash

LIMITS = [{"hand": 4, "min_bet": 50, "max_bet": 1000}]
ROOM = {
    "rules": {"table_size": 3, "blackjack_pays": "2:1", "minutes": 20, "limits_from": LIMITS},
    "sessions": "as_they_fill",
    "tables_at_once": 2,
    "table_names": ["Red", "Blue"],
    "reentry": {"attempts": 2},
    "stages": [{"leaders": 3}, {}],
    "extras": [{"name": "<Mulligan>", "price": 3_00, "to": "pool"}],
    "house_rules": "No hats.",
    "seat_choice": "score",
    "prizes": [{"places": [{"share": 10000, "item": "A watch"}, {"item": "A cap"}]}],
    "top_score_item": "Champagne",
    "expected_entries": 9,
}


@pytest.fixture
def evening(db, clock):
    evening = Evening(clock, 6, **ROOM)
    cash.sell_add_on(evening.event.pk, evening.entry(2).pk, 1, by=evening.director, extra=1)
    evening.order("start")
    return evening


@pytest.fixture
def desk(client, evening):
    return Desk(client, evening.event, evening.director)


def test_e16_a_sessions_sheets_have_its_table_its_terms_and_the_house_rules(desk):
    assert "?round=1&amp;session=2" in desk.get("print").text
    Berth.objects.filter(entrant__user__name="Guest 4").update(stand_in="Sam")
    for name in ("names", "tables", "cards", "counts"):
        said = words(desk.get(f"print_{name}", round=1, session=2))
        assert sorted(re.findall(r"Guest (\d)", said)) == ["4", "5", "6"]
        assert all(part in said for part in ("Session 2", "Blue", "Guest 4 played by Sam"))
        assert "Red" not in said
    card = words(desk.get("print_cards", round=1, session=2))
    assert "in at most 20 minutes." in card
    assert "from hand 4, 50 to 1,000. Blackjack pays 2:1." in card
    assert "The 3 players with the best final stacks over all tables go on." in card
    assert "House rules. No hats." in card
    assert "Session 1, table Red" in words(desk.get("print_tables"))
    assert desk.get("print_cards", session=3).request["PATH_INFO"] == desk.url("print")


def test_e15_an_extra_shows_for_the_attempt_that_it_was_bought_for(desk, evening):
    def sheet(name):
        with CaptureQueriesContext(connection) as made:
            return desk.get(f"print_{name}").text, len(made)

    names = ("names", "tables", "cards", "counts")
    before = [sheet(name)[1] for name in names]
    evening.play_tables()
    for guest in (1, 2, 3):
        evening.rebuy(guest)
    for name, queries in zip(names, before, strict=True):
        text, made = sheet(name)
        assert (text.count("Guest 2"), text.count("&lt;Mulligan&gt;"), made) == (2, 1, queries)


def test_e5_a_playoff_has_sheets_with_its_own_terms(desk, evening):
    evening.play_tables({3: 596, 4: 596})
    evening.order("end-sales")
    [playoff] = evening.open_matches()
    said = words(desk.get("print_counts", session=playoff.session.number))
    assert re.search("Playoff.* 2 hands. .* a tie on the leaderboard. The winner goes on.", said)
    assert "Tie-break place" in said
    assert "Tie-break place" not in desk.get("print_counts", session=1).text


def test_e8_seats_are_chosen_in_order_of_score(desk, evening):
    evening.play_tables({5: 900, 2: 800, 6: 700})
    assert "Choosing seats" not in desk.get("print").text
    evening.order("end-sales")
    evening.end_break()
    assert "Choosing seats" in desk.get("print").text
    assert re.findall(r"Guest (\d)", desk.get("print_choosing").text) == ["5", "2", "6"]
    assert "A tie for 1st or 2nd place is played off." in words(desk.get("print_cards"))


def test_e10_items_are_on_the_prize_sheet_and_are_handed_over_once(desk, evening):
    posted = words(desk.get("print_prizes"))
    assert re.search("the 9 entries that are expected.*A watch.*A cap.*Top score Champagne", posted)
    evening.play_to_the_end()
    assert words(desk.get("owed")).count("Hand over") == 3
    page = desk.cash_page(evening.entry(2))
    assert "Now hand this to Guest 2: A cap." in desk.press(page, "hand_over").text
    assert "Already handed over by Director" in desk.press(page, "hand_over").text
    assert "Guest 2 A cap (handed over)" in words(desk.get("print_prizes"))
    assert "A cap Handed over" in words(desk.get("players", show="winners"))

    final = evening.entry(2).entrant.berths.get(round__number=2).match
    evening.correct(final, {2: 100})
    assert "A cap Owed back Collect it" in words(desk.get("owed"))
    assert "back at the desk: A cap." in desk.cash(evening.entry(2), "item_back").text
    assert Item.objects.get(description="A cap").entry == evening.entry(3)


def test_e4_a_list_is_imported_until_the_cut_off(desk, evening):
    assert "Imported 2 entrants" in desk.confirm(desk.upload("Name\nAnn\nBo\n")).text
    desk.post("players", action="check_in", entry=desk.entry("Ann").pk)
    assert desk.entry("Ann").entrant.session.number == 3
    previewed = desk.upload("Name\nCy\n")
    Event.objects.update(sales_end_at=evening.event.starts_at.replace(year=2000))
    assert "has ended its sales" in desk.confirm(previewed).text
    evening.advance()
    desk.post("players", action="check_in", entry=desk.entry("Bo").pk)
    assert desk.entry("Bo").entrant.session is not None
    assert "Cy" not in desk.names()
