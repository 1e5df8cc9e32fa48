import json

import pytest
from django.core.cache import cache

from study.jobs import working
from study.models import Job, Puzzle
from study.positions import advice
from study.positions.position import Position, Spot, from_json
from study.puzzles import SHIPPED, choosing, gathering, judging, stock
from tables.models import Table
from tests.support.finished_tables import play_out
from tests.support.people import make_user
from tests.support.tables import begin, make_table, seat_in_order, stack_shoes

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]

LAST_BET = Position("cruise", {}, 20, 1, (Spot(500, 100), Spot(520)))


def priced(chance_of, error=0.0):
    moves = [{"move": f"bet {bet}", "chance": chance_of(bet)} for bet in range(5, 205, 5)]
    moves.sort(key=lambda one: -one["chance"])
    best = moves[0]["move"]
    return {"chances": [0.2, 0.8], "error": error, "moves": moves, "best": best, "reason": "Why."}


def test_a_new_site_has_a_daily_puzzle_that_is_the_same_all_day_for_everybody(client, clock):
    first = client.get("/puzzles/")
    assert first.context["puzzle"].advice["reason"] not in first.text
    client.force_login(make_user())
    clock.advance(3600)
    assert client.get("/puzzles/").context["puzzle"] == first.context["puzzle"]
    clock.advance(24 * 3600)
    assert client.get("/puzzles/").context["puzzle"] != first.context["puzzle"]
    assert not Job.objects.exists()


def test_once_each_has_had_its_day_the_oldest_comes_again(clock, monkeypatch):
    stock.unpack()
    monkeypatch.setattr(stock, "unpack", lambda: None)
    Puzzle.objects.exclude(pk__in=Puzzle.objects.order_by("pk")[:2]).delete()
    days = []
    for _ in range(4):
        days.append(stock.daily().pk)
        clock.advance(24 * 3600)
    assert days[:2] == days[2:] != days[1:3]


def test_every_shipped_puzzle_is_clear_and_can_be_solved(client):
    lines = [json.loads(line) for line in SHIPPED.read_text().splitlines()]
    for line in lines:
        position = from_json(line["position"])
        assert choosing.is_clear(position, line["advice"])
        assert not advice.cost_of(line["advice"], line["advice"]["best"])
    for line in lines[:6]:
        best = line["advice"]["best"]
        word, *rest = best.split()
        sent = {"play": word, "amount": rest[0]} if advice.amount_of(best) else {"play": best}
        sent |= {"special": "on"} if "power" in rest else {}
        page = client.get(f"/puzzles/{stock.key_of(from_json(line['position']))}/", sent)
        assert "<h2>Right</h2>" in page.text
        assert client.get(page.context["board"]).context["advice"] == line["advice"]


@pytest.mark.parametrize(
    ("amount", "words"),
    [
        ("85", "<h2>Right</h2>"),
        ("115", "<h2>Right</h2>"),
        ("120", "<h2>Close</h2>"),
        ("150", 'Bet 125 to 200 <span class="badge">Yours'),
        ("80", "costs 30.0 points, a blunder"),
        ("500", "The most you can bet for is 200."),
        ("lots", "its amount as a number"),
    ],
)
def test_the_whole_range_of_bets_that_are_as_good_is_right(client, amount, words):
    found = priced(
        lambda bet: 0.8 - bet / 1e5 if 85 <= bet <= 115 else 0.785 if bet == 120 else 0.499
    )
    puzzle = stock.new_puzzle(LAST_BET, found)
    puzzle.save()
    assert words in client.get(puzzle.get_absolute_url(), {"play": "bet", "amount": amount}).text


@pytest.mark.parametrize(
    ("good", "lead", "error", "is_clear"),
    [
        (range(85, 120), 0.06, 0, True),
        (range(85, 120), 0.06, 0.015, False),
        (range(85, 120), 0.03, 0, False),
        (range(5, 95), 0.3, 0, False),
        ((50, 150), 0.3, 0, False),
    ],
)
def test_a_puzzle_has_one_narrow_answer_that_leads_by_more_than_the_error(
    good, lead, error, is_clear
):
    found = priced(lambda bet: 0.5 + lead * (bet in good), error)
    assert choosing.is_clear(LAST_BET, found) == is_clear


@pytest.mark.parametrize("is_public", [True, False])
def test_puzzles_come_from_public_tables_only_and_once(monkeypatch, clock, is_public):
    seat_in_order(monkeypatch)
    stack_shoes(monkeypatch, "TS TH 9D 7C 9S 8H")
    table = begin(make_table([make_user("Ada"), make_user("Ben")], format="cruise", hands=1))
    Table.objects.update(listed=is_public)
    play_out(table, ["1 bet 100", "2 bet 95", "1 stand", "2 stand"])
    gathering.search_latest_table()
    assert bool(working.work_off()) == is_public
    made = Puzzle.objects.filter(table=table).count()
    assert bool(made) == is_public
    if is_public:  # As after a crash.
        assert judging.keep_if_clear(**Job.objects.filter(answer=True).last().arguments)
        assert Puzzle.objects.count() == made
    Job.objects.all().delete()
    gathering.search_latest_table()
    assert not Job.objects.exists()
    assert stock.daily().table_id == (table.pk if is_public else None)
    clock.advance(gathering.EVERY_SECONDS)
    cache.clear()
    gathering.search_latest_table()
    assert not Job.objects.exists()


def test_a_table_that_ended_before_it_began_is_passed_over(db, clock):
    make_table([make_user("Ada"), make_user("Ben")], format="cruise", hands=1)
    Table.objects.update(listed=True, status="finished", finished_at=clock.now)
    gathering.search_latest_table()
    assert not Job.objects.exists()
