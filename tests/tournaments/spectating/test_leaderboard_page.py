import pytest

from bracket.rounds import fates
from tests.support.counting import statements
from tests.support.evenings import Evening
from tests.tournaments.spectating.support import read, staged
from tournaments.views.spectating import leaderboard

pytestmark = pytest.mark.django_db

BEST_THREE = {"stages": [{"leaders": 3}, {}]}
REBUYS = {"sessions": "as_they_fill", "tables_at_once": 2, "reentry": {"attempts": None}}
TIED = {1: 900, 2: 800, 3: 700, 4: 700, 9: 700}


def scores(client, event, **query):
    return client.get(f"/events/{event.slug}/leaderboard/", query).context["listing"]()["scores"]


def test_e5_each_person_has_their_best_score_and_the_cut_gives_the_score_to_beat(client, clock):
    room = Evening(clock, 12, **BEST_THREE, **REBUYS)
    assert "best 3 go on" in read(client, room, "leaderboard")
    room.order("start")
    assert "Scores appear as tables finish" in read(client, room, "leaderboard")
    room.play_tables({7: 900, 8: 800, 9: 700.5})
    room.rebuy(7), room.rebuy(1)
    room.order("start")
    assert "Score to beat 700.5" in read(client, room, "leaderboard")
    room.play_tables({7: 0, 1: 750})
    shown = read(client, room, "leaderboard")
    assert "Score to beat 750" in shown
    assert "1 Guest 7 , inside the cut 2 attempts 900" in shown
    assert "3 Guest 1 , inside the cut 2 attempts 750 Best 3 go on 4 Guest 9 700.5" in shown
    ranks = {one.entrant: one.rank for one in scores(client, room.event)}
    assert ranks == dict(fates.board(room.round).candidates)


def test_e5_a_tie_across_the_cut_is_shown_until_its_playoff_settles_it(client, clock):
    room = Evening(clock, 12, **BEST_THREE)
    room.order("start")
    room.play_tables(TIED)
    shown = read(client, room, "leaderboard")
    assert "Equal 3 Guest 9 tied 700 3 tie for the last seat 6 Guest 5" in shown
    assert "Playoff: take your seats A tie is played off for the last seat" in shown
    assert "Score to beat" not in shown
    room.post(room.open_matches()[0], {9: 900})
    settled = "Equal 3 Guest 9 , inside the cut 700 Best 3 go on = Equal 3 Guest 3 700"
    assert settled in read(client, room, "leaderboard")


def test_ranks_hold_across_pages_and_in_a_search(client, clock, monkeypatch):
    monkeypatch.setattr(leaderboard, "ROWS_A_PAGE", 4)
    room = Evening(clock, 12, stages=[{"leaders": 3}])
    room.order("start")
    for match in room.open_matches():
        room.post(match, TIED, out={12: "no_show"})
    pages = [scores(client, room.event, page=page) for page in (1, 2, 3)]
    assert [one.rank for page in pages for one in page] == [1, 2, 3, 3, 3, 6, 7, 8, 9, 10, 11]
    assert [one.name for page in pages for one in page if one.ends_the_cut] == ["Guest 9"]
    found = scores(client, room.event, q="guest 1", round="x", page="-1")
    assert [(one.name, one.rank) for one in found] == [
        ("Guest 1", 1),
        ("Guest 10", 10),
        ("Guest 11", 11),
    ]
    assert "Nobody with a score has" in read(client, room, "leaderboard", q="nobody")


def test_the_queries_do_not_grow_with_the_field(client, clock):
    def counts(entrants):
        event = staged(clock, entrants, 3, **BEST_THREE)
        assert len(scores(client, event)) == min(entrants, leaderboard.ROWS_A_PAGE)
        return [
            len(statements(lambda name=name: read(client, event, name, q="bot")))
            for name in ("leaderboard", "screen", "standings", "bracket", "seat")
        ]

    assert counts(18) == counts(108)


def test_an_event_without_one_says_so(client, clock):
    assert "This event has no leaderboard" in read(client, staged(clock, 10), "leaderboard")
