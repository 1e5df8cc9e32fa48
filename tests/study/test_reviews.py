"""Asking for a review, what it holds, and what becomes of it."""

import pytest
from django.test import Client

from accounts import hooks, standing
from bracket.models import Berth
from study import tasks
from study.jobs import working
from study.models import Job, Review
from study.reviews import keeping, stakes, trend
from tables import practice
from tables.models import Seat, Table
from tests.support.events import played_event
from tests.support.finished_tables import play_out
from tests.support.people import make_user
from tests.support.reviews import ONE_BET, thrown_away
from tests.support.tables import begin, make_table
from wallet.money import format_money


@pytest.fixture
def ada(db, client):
    client.force_login(user := make_user("Ada"))
    return user


@pytest.fixture
def table(clock, monkeypatch, ada):
    return thrown_away(monkeypatch, [ada], bots=1)


def url(table, seat=1):
    return f"/tables/{table.code}/review/{seat}/"


def reviewed(client, table, seat=1):
    client.post(url(table, seat))
    working.work_off()
    return client.get(url(table, seat)).json()["answer"]


def test_it_is_made_only_when_asked_and_then_shared(client, table):
    assert client.get(url(table)).json()["status"] == "unasked"
    assert not Job.objects.exists()
    assert [client.post(url(table)).json()["status"] for _ in range(2)] == ["waiting"] * 2
    assert Client().get(url(table)).json()["status"] == "waiting"
    assert working.work_off() == 1
    Job.objects.all().delete()
    assert Client().post(url(table)).json()["status"] == "done"
    assert not Job.objects.exists()


def test_a_blunder_is_tied_to_its_frame_and_seen_as_its_player_saw_it(client, table):
    answer = reviewed(client, table)
    hit = answer["decisions"][-1]
    assert (hit["move"], hit["best"], hit["grade"]) == ("hit", "stand", "blunder")
    assert hit["reason"]
    assert hit["seen"]["table"]["dealer"]["cards"] == ["9D", None]
    frames = client.get(f"/tables/{table.code}/frames/").json()["frames"]
    assert frames[hit["frame"]]["table"]["turn"]["seat"] == 1
    assert frames[hit["frame"] + 1]["events"][0]["kind"] == "hit"
    assert table.moves.get(seq=hit["seq"]).order == "move 1 hit"
    [hand] = answer["hands"]
    assert (hand["frame"], hand["chances"]) == (len(frames) - 1, [0, 1])
    left = answer["start"][0] - answer["cost"] + answer["luck"] + answer["others"]
    assert left == pytest.approx(0, abs=1e-3)


def test_only_a_finished_table_that_one_may_see_is_reviewed(client, table, ada):
    playing = begin(make_table([ada], 1))
    refused = client.post(url(playing))
    assert (refused.status_code, "has finished" in refused.json()["error"]) == (409, True)
    assert client.post(url(table, 3)).status_code == 404
    bye = begin(make_table([ada]))
    assert "no decision" in client.post(url(bye)).json()["error"]
    Table.objects.update(listed=False)
    assert Client().post(url(table)).status_code == 404
    assert not Job.objects.exists()
    assert reviewed(client, table)
    assert Client().get(url(table)).status_code == 404


def test_a_practice_tables_totals_outlast_it_for_its_owner_alone(client, table, ada, clock):
    Table.objects.update(practice_owner=ada)
    cost = f"{100 * reviewed(client, table)['cost']:.1f}"
    reviewed(client, table, 2)
    assert f"{table.code}/replay/#review" in client.get("/my/reviews/").text
    clock.advance(practice.KEEP_FINISHED_SECONDS + 1)
    practice.clear_away()
    tasks.clear_reviews()
    assert list(Review.objects.values_list("practice_owner", "details")) == [(ada.pk, None)]
    for page in ("/my/", "/my/reviews/"):
        assert f"{cost} points" in client.get(page).text
    assert "Cost per table" not in client.get(f"/players/{ada.pk}/").text


def test_a_table_that_goes_while_its_review_waits_says_so(client, table):
    client.post(url(table))
    table.delete()
    working.work_off()
    assert Job.objects.get().error == "This table is no longer kept."


def test_reviews_are_downloaded_follow_their_seat_and_go_when_the_account_closes(
    client, table, ada
):
    reviewed(client, table)
    [review] = hooks.data_sections["reviews"](ada)
    assert review["decisions"][-1]["grade"] == "blunder"
    Seat.objects.filter(user=ada).update(user=(kept := make_user("Kept")))  # As merging does.
    assert (keeping.of(ada).count(), keeping.of(kept).count()) == (0, 1)
    standing.close(kept)
    assert not Review.objects.exists()
    assert client.post(url(table)).json()["status"] == "waiting"


def test_the_trend_compares_the_latest_tables_and_leaves_out_retries(ada, clock):
    for cost in (0.3, 0.1, 0.1, 0.1, 0.1, 0.1, 0.9):
        clock.advance(60)
        totals = {"hands": 5, "cost": cost, "luck": 0, "is_retry": cost == 0.9}
        Review.objects.create(practice_owner=ada, played_at=clock.now, **totals)
    found = trend.of(ada)
    assert (found.lately, found.earlier, found.top) == (pytest.approx(0.1), 0.3, 30)
    assert [bar.height for bar in found.bars] == [96, 32, 32, 32, 32, 32]


def test_a_final_with_several_prizes_gives_expected_money(transactional_db, clock, client):
    event = played_event(clock, 3, rules=ONE_BET | {"hands": 1}, shares=[7000, 3000])
    table = Table.objects.get(match__round__bracket=event.bracket)
    answer = reviewed(client, table)
    assert answer["prizes"] == ["21.00", "9.00"]
    won = [event.entries.get(user=seat.user).prize for seat in table.seats.order_by("number")]
    assert answer["hands"][-1]["prizes"] == list(map(format_money, won))
    assert 0 < float(answer["decisions"][0]["prize"]) < 21


def test_a_leaderboard_uses_the_score_to_beat_as_it_then_stood(transactional_db, clock, client):
    event = played_event(
        clock, 6, rules=ONE_BET | {"hands": 1, "table_size": 2}, stages=[{"leaders": 2}, {}]
    )
    first, second, last = Table.objects.filter(match__round__number=1).order_by("pk")
    began = clock.now.timestamp() * 1000
    for hours, table in enumerate((first, second, last)):
        clock.advance(3600)
        table.moves.update(at=began + hours * 3_600_000 + 1_800_000)
        Table.objects.filter(pk=table.pk).update(finished_at=clock.now)
        for seat, chips in enumerate((600 + 100 * hours, 300), start=1):
            Berth.objects.filter(match__table=table, seat=seat).update(half_chips=2 * chips)
    stood = [stakes.standing_score(table.seats.first()) for table in (first, second, last)]
    assert (event.status, stood) == ("finished", [None, 300, 600])
    answer = reviewed(client, last)
    assert (answer["score_to_beat"], answer["score_stood"]) == (600, True)
    assert reviewed(client, first)["score_stood"] is False


def test_a_table_is_offered_for_review_until_it_has_one(client, table, ada):
    playing = begin(make_table([ada], 1))
    page = client.get("/my/").text
    assert (f"{table.code}/replay/#review" in page, playing.code in page) == (True, False)
    reviewed(client, table)
    assert "Tables to review" not in client.get("/my/").text


def test_a_decision_opens_on_the_board_as_its_player_saw_it(client, table, ada, monkeypatch):
    seq = table.moves.get(order="move 1 hit").seq
    page = client.get(f"/tables/{table.code}/board/{seq}/", follow=True)
    position = page.context["position"]
    assert [spot.cards for spot in position.spots] == ["TK", "T8"]
    assert (position.dealer, position.draws, page.context["mover"]["seat"]) == ("9", "", 1)
    signing_in = Client().post(f"/tables/{table.code}/retry/{seq}/")
    assert signing_in.url.endswith(f"%23review-1-{seq}")

    playing = begin(make_table([make_user("Ben")], 1, "cruise"))
    play_out(playing, ["1 bet 100"])
    for code, line in ((playing.code, playing.moves.latest("seq").seq), (table.code, 999)):
        refused = client.get(f"/tables/{code}/board/{line}/", follow=True)
        assert "no decision of a finished table" in refused.text
    monkeypatch.setattr("study.reviews.pages.LOOKS_A_MINUTE", 3)
    assert "Wait a moment" in client.get(f"/tables/{table.code}/board/{seq}/", follow=True).text
    Table.objects.update(listed=False)
    assert Client().get(f"/tables/{table.code}/board/{seq}/").status_code == 404
