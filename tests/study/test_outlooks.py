"""Chances for spectators."""

import re

import pytest

from study.jobs import working
from study.models import Job, Outlook
from study.outlooks import keeping
from tables.models import Table
from tests.support.counting import statements
from tests.support.evenings import Evening
from tests.support.events import make_event, play, played_event
from tournaments.events import files, locks

pytestmark = pytest.mark.django_db(transaction=True)

SIX = {"sit_and_go": True, "capacity": 6, "rules": {"hands": 4}}


@pytest.fixture(autouse=True)
def _one_move_at_a_time(settings):
    settings.CUTCARD_PACE = 1


def settled(hands):
    return lambda event=None: Table.objects.filter(summary__hand__gte=hands).exists()


def chances_on(client, event, page="bracket"):
    text = client.get(f"/events/{event.slug}/{page}/").text
    return re.findall(r'class="chance">(?:&[lg]t;)?(\d+)%', text)


def test_A4_an_event_shows_no_chances_unless_its_director_says_so(client, clock):
    event = played_event(clock, 6, settled(1), **SIX)
    assert not [one for one in statements(keeping.sweep) if "bracket_match" in one]
    assert keeping.watch(Table.objects.get().pk) is None
    assert not Job.objects.exists()
    assert "<dt>Chances</dt>" not in client.get(f"/events/{event.slug}/rules/").text
    assert locks.reasons(event)["show_chances"] == "Locked: play has begun."


def test_the_setting_is_in_the_file_the_api_and_the_rules(client, clock):
    given = {"name": "Open", "format": "cruise", "show_chances": True}
    event = make_event(**files.read(given))
    assert "show_chances" not in locks.reasons(event)
    assert client.get(f"/api/v1/tournaments/{event.slug}/").json()["show_chances"] is True
    assert "<dt>Chances</dt>" in client.get(f"/events/{event.slug}/rules/").text


def test_each_hand_is_worked_out_once_and_never_shown_beside_later_stacks(client, clock):
    event = played_event(clock, 6, settled(1), show_chances=True, **SIX)
    table = Table.objects.get()
    for _ in range(2):
        keeping.sweep()
        assert keeping.watch(table.pk) is None
    assert working.work_off() == 1
    message = keeping.watch(table.pk)
    assert (message["hand"], sum(message["chances"])) == (1, pytest.approx(1, abs=0.01))
    assert len(chances_on(client, event)) == len(chances_on(client, event, "screen")) == 6
    assert Job.objects.get().arguments.keys() == {"rules", "view", "score_to_beat"}

    play(event, clock, settled(2))
    assert chances_on(client, event) == []
    keeping.sweep()
    play(event, clock, settled(3))
    late = Job.objects.get(status=Job.Status.WAITING)
    late.status, late.answer = Job.Status.DONE, {"chances": [0.5] * 6, "error": 0}
    keeping.take_answer(late)  # It comes a hand too late.
    assert Outlook.objects.get().answer == late.answer
    assert chances_on(client, event) == []
    play(event, clock)
    keeping.sweep()
    assert not Outlook.objects.exists()


def test_a_large_round_has_chances_only_at_tables_that_are_watched(clock, monkeypatch):
    monkeypatch.setattr(keeping, "MOST_TABLES_AN_EVENT", 1)
    played_event(clock, 12, settled(1), show_chances=True, rules={"hands": 4})
    keeping.sweep()
    assert not Job.objects.exists()
    table = Table.objects.filter(summary__hand=1).first()
    keeping.watch(table.pk)
    Job.objects.update(status=Job.Status.DONE, answer={"chances": [0.5] * 6, "error": 0})
    assert keeping.watch(table.pk)["chances"] == [0.5] * 6  # Though no word of it came.


def count(evening, match, hand, stacks):
    evening.post(match, dict(zip(evening.guests_at(match), stacks, strict=True)), after_hand=hand)
    keeping.sweep()


def test_a_count_with_real_dealers_gives_chances_until_the_next(client, clock):
    evening = Evening(clock, 3, show_chances=True, min_entrants=2, stages=[{}])
    evening.end_break()
    [match] = evening.open_matches()
    count(evening, match, 19, [1500, 300, 200])
    assert [one["button"] for one in Job.objects.get().arguments["tables"]] == [1, 2, 3]
    working.work_off()
    assert chances_on(client, evening.event, "screen") == ["99", "1", "1"]
    count(evening, match, 19, [500, 300, 200])
    assert chances_on(client, evening.event, "screen") == []


def test_a_leaderboards_chance_is_that_of_beating_its_score(client, clock):
    stages = [{"leaders": 2}, {}]
    evening = Evening(clock, 12, show_chances=True, stages=stages)
    evening.end_break()
    first, second = evening.open_matches()
    count(evening, second, 19, [2000, 100, 100, 100, 100, 100])
    assert not Job.objects.exists()  # There is no score to beat yet.
    evening.post(first, dict(zip(evening.guests_at(first), range(400, 1000, 100), strict=True)))
    keeping.sweep()
    assert Job.objects.get().arguments["score"] == 800
    working.work_off()
    assert chances_on(client, evening.event) == ["99", *["1"] * 5]
    assert "of ending above 800" in client.get(f"/events/{evening.event.slug}/bracket/").text
