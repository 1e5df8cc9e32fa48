import re
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import pytest

from study.jobs import asking, working
from study.models import Job
from tables import control, practice
from tests.support.evenings import Evening
from tests.support.people import make_user
from tests.support.tables import make_table

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]

BETS = {"format": "cruise", "stack1": "100", "bet1": "100", "stack2": "105", "bet2": "100"}
# Ken Smith's example, for which he gives 16% by hitting and 12% by standing.
SMITH = BETS | {"cards1": "10 7", "cards2": "k,6", "dealer": "T", "rule_surrender": "False"}


def submit(client, fields):
    return client.get("/analysis/", fields | {"set": ""}, follow=True)


def fields_in(answer):
    return dict(parse_qsl(urlsplit(answer.context["link"]).query))


def play(client, answer, **move):
    return client.get("/analysis/", fields_in(answer) | move, follow=True)


def test_a_position_is_queued_once_and_its_link_then_shows_every_move(client):
    waiting = submit(client, SMITH)
    assert "Working it out" in waiting.text
    client.get(waiting.context["link"])
    assert working.work_off() == 1
    done = client.get(waiting.context["link"])
    chances = {row["run"].name: row["run"].chance for row in done.context["rows"]}
    assert chances == pytest.approx({"Hit": 0.162, "Stand": 0.121}, abs=0.005)
    stand = re.search(r'href="([^"]+)" rel="nofollow">Stand<', done.text)
    assert fields_in(client.get(unescape(stand[1]), follow=True))["moves"] == "stand"
    assert (
        done.context["advice"]["reason"]
        == "Hitting gives you a chance of 16.2%, against 12.1% for standing."
    )


def test_bets_come_as_a_curve_with_every_amount(client):
    fields = {"format": "series", "stack1": "126,500", "bet1": "24500", "stack2": "102500"}
    link = submit(client, fields | {"no_power1": "on", "no_power2": "on"}).context["link"]
    working.work_off()
    page = client.get(link)
    assert len(page.context["curve"].lines[0].points.split()) == 99
    # The least that passes 151,000 if both win.
    assert page.context["rows"][0]["run"].name.startswith("Bet 49,000")


def test_playing_on_leads_through_the_deal_and_settlement_to_the_next_hand(client):
    page = submit(client, BETS | {"hand": "7", "bet1": "10", "bet2": ""})
    page = play(client, page, play="bet", amount="27")
    assert fields_in(page)["bet2"] == "25"
    assert {"cards1", "cards2", "dealer"} <= fields_in(page).keys()
    page = submit(client, fields_in(page) | {"cards1": "T 6", "cards2": "9 7", "dealer": "5"})
    page = play(client, play(client, page, play="hit", card="K"), play="surrender")
    following = fields_in(client.get(page.context["next_hand"]))
    wanted = {"hand": "8", "button": "2", "stack1": "90", "stack2": "92.5"}
    assert following == {"format": "cruise"} | wanted


def test_a_refused_move_says_why_and_keeps_the_amount(client):
    page = play(client, submit(client, BETS | {"bet2": ""}), play="bet", amount="900")
    assert "The most you can bet for is 105." in page.text
    assert 'value="900"' in page.text


def test_further_cards_are_hits_and_earlier_seats_have_stood(client):
    typed = BETS | {"cards1": "2 3 4 10", "cards2": "K 6", "dealer": "A", "turn": "2"}
    fields = fields_in(submit(client, typed))
    assert (fields["moves"], fields["draws"]) == ("decline, hit, hit, stand", "4 10")


def test_a_hole_card_may_be_unknown_to_all_but_the_seat_that_is_to_play(client):
    typed = {"format": "series", "stack1": 9000, "bet1": 1000, "stack2": 8000, "bet2": 8000}
    typed |= {"cards1": "5 ? 2", "cards2": "8 8", "dealer": "3"}
    page = submit(client, typed | {"turn": "2"})
    assert page.context["seats"][0]["box"]["hands"][0]["cards"][1] is None
    assert "Seat 1 is to play, and sees its own cards." in submit(client, typed).text


def test_an_empty_seat_is_closed_up(client):
    fields = fields_in(
        submit(client, {"format": "cruise", "stack2": 50, "stack5": 70, "button": 5})
    )
    assert (fields["stack1"], fields["stack2"], fields["button"]) == ("50", "70", "2")


@pytest.mark.parametrize(
    ("changes", "field", "words"),
    [
        ({"stack2": "", "bet2": "", "cards2": ""}, "__all__", "at least two seats"),
        ({"stack2": ""}, "stack2", "Give its stack"),
        ({"stack1": "1e9"}, "stack1", "not a number"),
        ({"stack1": "9" * 17}, "stack1", "The most is"),
        ({"stack1": "2"}, "stack1", "a player is out"),
        ({"bet1": "150"}, "bet1", "The most you can bet for is 100"),
        ({"bet1": "12"}, "bet1", "steps of 5"),
        ({"bet1": ""}, "bet1", "Seat 1 bets before seat 2"),
        ({"bet2": ""}, "bet2", "once everybody has bet"),
        ({"secret1": "on"}, "bet1", "no Secret Bet"),
        ({"cards1": "K <b>"}, "cards1", "is not a card"),
        ({"cards1": "K ?"}, "cards1", "dealt face up"),
        ({"cards1": "K Q 5 5"}, "cards1", "before it can draw"),
        ({"hand": "21"}, "hand", "has 20 hands"),
        ({"cut": "2"}, "cut", "everybody is in the top 2"),
        ({"button": "3"}, "button", "Seat 3 has no stack"),
        ({"moves": "split"}, "moves", "equal value"),
        ({"moves": "stand, stand, hit"}, "moves", "The hand is over"),
        ({"moves": "fold"}, "moves", "not a move"),
        ({"knockout": "on"}, "knockout", "no Knockout Card"),
        ({"rule_max_bet": "1"}, "rule_max_bet", "cannot be under"),
        ({"format": "poker"}, "format", "valid choice"),
    ],
)
def test_bad_input_is_explained_at_its_field_and_stays_in_the_form(client, changes, field, words):
    page = submit(client, SMITH | changes)
    assert words in page.context["form"].errors[field][0]
    assert words in unescape(page.text)
    assert re.search(r'name="cards2" value="k,6"', page.text) or "cards2" in changes
    assert not Job.objects.exists()


def test_a_full_queue_is_explained_and_the_position_still_shown(client, monkeypatch):
    monkeypatch.setitem(asking.MOST_IN_ALL, Job.Priority.PAGE, 0)
    page = client.get("/analysis/")
    assert "a lot to analyse" in page.text
    assert "Play on as seat 2" in page.text


def test_A4_the_board_is_closed_until_a_tournaments_table_ends_but_not_for_practice(client):
    client.force_login(ada := make_user())
    practice.open_practice(ada, "cruise", last_hands=True)
    table = make_table([ada], bots=1)
    assert client.get("/analysis/", SMITH).status_code == 403
    assert not Job.objects.exists()
    control.abandon(table.pk)
    assert client.get("/analysis/").status_code == 200


def test_A4_the_board_is_closed_at_a_table_with_a_real_dealer(client, clock, transactional_db):
    evening = Evening(clock, 12)
    client.force_login(evening.entry(1).user)
    assert client.get("/analysis/").status_code == 200
    evening.order("start")
    evening.advance(120)
    assert client.get("/analysis/").status_code == 403
    evening.order("cancel")
    assert client.get("/analysis/").status_code == 200
