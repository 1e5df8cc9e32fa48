"""Expert bots and the coach."""

import pytest
from django.core.cache import cache

from blackjack import engine
from blackjack.commands import parse_move
from blackjack.proofs.verifying import verify
from core import clock as site_clock
from study.jobs import asking, working
from study.models import Job
from tables import audit, control, practice, proofs, sweep
from tables.live import dealer, steps, timing
from tables.models import Table
from tests.support.people import make_user
from tests.support.tables import begin, make_table, seat_in_order, stack_shoes, state_of

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]


@pytest.fixture
def ada(monkeypatch):
    seat_in_order(monkeypatch)
    return make_user("Ada")


def move(table, text):
    live = state_of(table)
    order = parse_move(engine.decision(live.table).seat, text)
    control.store([steps.advance(live, order, site_clock.milliseconds())])


def act(table, clock, late_ms=0):
    """Let the sweep do what is next due."""
    clock.now = site_clock.from_milliseconds(timing.due(state_of(table)) + late_ms)
    sweep.play_what_is_due(table.pk)


def last_order(table):
    return table.moves.order_by("seq").last().order


def last_hand(ada, clock, monkeypatch, **company):
    """Ada is to bet first, against one bot."""
    monkeypatch.setattr("tables.presence.attendance", lambda _: dealer.Attendance(frozenset({1})))
    table = make_table([ada], bots=1, format="cruise", first_hand=20)
    Table.objects.update(practice_owner=ada, **company)
    act(begin(table), clock)
    return table


@pytest.fixture
def expert_to_bet(ada, clock, monkeypatch):
    table = last_hand(ada, clock, monkeypatch, has_experts=True)
    move(table, "bet 100")
    return table


def ordinary_move(table):
    order = dealer.due_order(state_of(table), 10**15, dealer.Attendance())
    return f"move 2 {order.text}"


def test_the_form_chooses_the_company_and_offers_it_again(client, ada):
    client.force_login(ada)
    client.post("/practice/", {"format": "elimination"})
    client.post("/practice/", {"format": "elimination", "bots": "expert", "coach": "on"})
    chosen = [
        (t.has_experts, t.has_coach, t.rules["seconds"]) for t in Table.objects.order_by("pk")
    ]
    assert chosen == [(False, False, 15), (True, True, practice.COACHED_SECONDS)]
    assert 'value="expert" selected' in client.get("/practice/").text


def test_an_experts_move_comes_from_the_queue_and_the_sweep_does_not_wait(expert_to_bet, clock):
    for _ in range(2):
        act(expert_to_bet, clock)
    assert last_order(expert_to_bet) == "move 1 bet 100"
    assert working.work_off() == 1
    job = Job.objects.get()
    assert job.arguments.keys() == {"rules", "view", "own", "seed"}
    Job.objects.update(answer="bet 35")
    act(expert_to_bet, clock)
    assert last_order(expert_to_bet) == "move 2 bet 35"


@pytest.mark.parametrize("trouble", ["late", "full", "failed", "illegal", "garbled"])
def test_an_ordinary_bot_stands_in_for_an_expert(expert_to_bet, clock, monkeypatch, trouble):
    expected = ordinary_move(expert_to_bet)
    if trouble == "full":
        monkeypatch.setitem(asking.MOST_IN_ALL, Job.Priority.TABLE, 0)
    else:
        act(expert_to_bet, clock)
    if trouble == "failed":
        Job.objects.update(status=Job.Status.FAILED)
    if answer := {"illegal": "bet 9000", "garbled": "bet 1e+06"}.get(trouble):
        Job.objects.update(status=Job.Status.DONE, answer=answer)
    act(expert_to_bet, clock, timing.EXPERT_PATIENCE_MS * (trouble == "late"))
    assert last_order(expert_to_bet) == expected


def test_an_experts_table_replays_and_verifies_with_no_analysis(expert_to_bet, clock):
    while not state_of(expert_to_bet).ended:
        act(expert_to_bet, clock)
        working.work_off()
    assert Job.objects.filter(status=Job.Status.DONE).delete()[0] >= 2
    assert list(audit.problems()) == []
    assert {finding.holds for finding in verify(proofs.table_proof(expert_to_bet))} == {True}
    assert not Job.objects.exists()


def test_ordinary_bots_ask_nothing_of_the_queue(ada, clock, monkeypatch):
    table = last_hand(ada, clock, monkeypatch)
    move(table, "bet 100")
    act(table, clock)
    assert last_order(table).startswith("move 2 bet")
    assert not Job.objects.exists()


@pytest.fixture
def coached(ada, client, clock, monkeypatch):
    """Ada has 20 against a 6, and the bot has 19."""
    stack_shoes(monkeypatch, "TS TH 6D KC 9S TH 9H 9H")
    table = last_hand(ada, clock, monkeypatch, has_coach=True)
    move(table, "bet 200")
    move(table, "bet 100")
    client.force_login(ada)
    return table, f"/tables/{table.code}/coach/?seq={state_of(table).seq}"


def test_the_coach_names_the_best_move_and_then_what_another_cost(client, coached):
    table, address = coached
    assert client.get(address).json() == {"thinking": True}
    working.work_off()
    said = client.get(address).json()
    assert said["best"].startswith("Stand (")
    assert "played" not in said
    assert "cards1=10+K" in said["board"]
    move(table, "hit")
    move(table, "stand")  # The hand is settled, and the snapshot is past it.
    cache.clear()
    after = client.get(address).json()
    assert after["played"].startswith("“Hit” cost ")
    assert after["played"].endswith("a blunder. Best: Stand.")
    assert Job.objects.count() == 1


def test_X6_only_the_owner_of_a_coached_practice_table_is_advised(client, coached, ada):
    table, address = coached
    assert (
        client.get(f"/tables/{table.code}/coach/?seq=3").json()["error"] == "It was not your turn."
    )
    for seq in ("", "-1", "999", "²"):
        assert client.get(f"/tables/{table.code}/coach/?seq={seq}").status_code == 400
    tournament = make_table([ada], bots=1)
    assert "seated in a tournament" in client.get(address).json()["error"]
    assert client.get(f"/tables/{tournament.code}/coach/?seq=1").status_code == 404
    client.force_login(make_user("Ben"))
    assert client.get(address).status_code == 404
    client.logout()
    assert client.get(address).status_code == 404
    assert not Job.objects.exists()
