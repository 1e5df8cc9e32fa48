"""Event files, sessions, re-entries and leaderboards through the API."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from blackjack.proofs.verifying import verify
from bracket.models import Match
from core import clock as site_clock
from tests.support.desk import member
from tests.support.evenings import FILES, Evening
from tests.support.events import funded_users
from tests.tournaments.api.test_api import api
from tournaments.events import terms

pytestmark = pytest.mark.usefixtures("db", "clock")

BOARD = {
    "tables_at_once": 1,
    "table_names": ["Blue"],
    "sessions": [{"minutes": 0}, {"minutes": 60}, {"minutes": 120, "for": "reentries"}],
    "reentry": {"attempts": 2, "buy_in": 5_00},
    "stages": [{"leaders": 3}],
    "prizes": [{"places": [{"item": "A cup", "value": 20_00}, {"item": "A pen"}]}],
    "extras": [{"name": "Mulligan", "price": 2_00}],
}


def reader(event):
    return lambda path: api()("GET", f"tournaments/{event.slug}/{path}").json()


@pytest.mark.parametrize("path", sorted(FILES.glob("*.json")), ids=lambda path: path.stem)
def test_a_file_makes_an_event_that_gives_the_file_back(path):
    call, given = api(member("Director")), json.loads(path.read_text())
    made = call("POST", "tournaments/", given | {"starts_at": site_clock.after(9999).isoformat()})
    assert made.status_code == 201, made.text
    address = f"tournaments/{made.json()['slug']}"
    plan = call("GET", f"{address}/plan/").json()
    assert (plan["entrants"], plan["provisional"]) == (given["expected_entries"], True)
    file = call("GET", f"{address}/file/").json()
    assert file["prizes"] == given["prizes"]
    again = call("POST", "tournaments/", file).json()["slug"]
    assert call("GET", f"tournaments/{again}/file/").json() == file


def test_only_a_director_gets_an_events_file(clock):
    address = f"tournaments/{Evening(clock).event.slug}/file/"
    callers = [api(), api(member("Cashier", "Cass")), api(funded_users(1)[0])]
    assert [call("GET", address).status_code for call in callers] == [401, 403, 403]


def test_e1_e2_e15_a_player_picks_a_session_buys_an_extra_and_enters_again(clock):
    room, [user] = Evening(clock, 2, **BOARD), funded_users(1)
    get, call = reader(room.event), api(user)

    def post(path, **body):
        return call("POST", f"tournaments/{room.event.slug}/{path}/", body).json()

    assert "kept for re-entries" in post("entry", session=3)["detail"]
    own = post("entry", session=2)
    assert (own["session"]["session"], own["seat"], own["reentry"]) == (2, None, None)
    listed = [(one["players"], one["free"]) for one in get("sessions/")["results"]]
    assert listed == [(2, 4), (1, 5), (0, 6)]
    terms.entrants(room.event).filter(user=user).update(checked_in=True)
    own = post("session", session=1)
    assert (own["session"]["session"], own["seat"]["table_name"]) == (1, "Blue")
    assert "Mulligan" in [one["name"] for one in own["add_ons"]]
    assert "Mulligan" not in [one["name"] for one in post("add-on", round=1, extra=1)["add_ons"]]

    room.order("start")
    assert "still in play" in post("re-entry", attempt=2)["detail"]
    assert post("entry")["seat"] == own["seat"]
    room.guests_at = lambda match: [1, 2, 3]
    room.post(room.open_matches()[0])
    assert post("entry")["reentry"] == {"attempt": 2, "buy_in": 5_00, "fee": 0}
    for _ in range(2):
        own = post("re-entry", attempt=2, session=3)
    assert [one["buy_in"] for one in own["attempts"]] == [10_00, 5_00]
    assert (own["session"]["session"], own["reentry"]) == (3, None)
    for _ in range(2):
        gone = call("DELETE", f"tournaments/{room.event.slug}/entry/?attempt=2")
        assert (gone.status_code, len(post("entry")["attempts"])) == (204, 1)


def test_no_session_has_more_free_seats_than_the_event(clock):
    room = Evening(clock, 4, capacity=7, **BOARD)
    assert [one["free"] for one in reader(room.event)("sessions/")["results"]] == [2, 3, 3]


def test_e5_e10_e11_a_leaderboard_is_read_with_its_sessions_items_and_proofs(clock):
    room = Evening(clock, 8, **BOARD | {"sessions": "as_they_fill"})
    get = reader(room.event)
    assert "no such leaderboard" in get("leaderboard/")["detail"]

    def queries():
        for path in ("sessions/", "leaderboard/", "bracket/", "standings/"):
            with CaptureQueriesContext(connection) as made:
                get(path)
            yield len(made)

    room.order("start")
    room.post(room.open_matches()[0], {1: 900, 2: 900})
    few = list(queries())
    room.rebuy(6)
    for _ in range(3):
        room.sell()
    room.post(room.open_matches()[0], {6: 800})
    assert list(queries()) == few
    room.play_to_the_end()

    scores = get("leaderboard/?page_size=2&page=2")
    assert scores["count"] == 11
    third = scores["results"][0]
    assert (third["rank"], third["chips"], third["attempt"]) == (3, 800, 2)
    assert [one["rank"] for one in get("leaderboard/?round=1")["results"][:2]] == [1, 1]
    tables = get("bracket/")["results"]
    assert [(one["session"], one["table_name"]) for one in tables] == [(1, "Blue"), (2, "Blue")]
    assert sorted(one["attempt"] for one in tables[1]["seats"]) == [1] * 5 + [2]
    assert get("sessions/")["count"] == Match.objects.count()
    items = [one["items"] for one in get("standings/")["results"]]
    assert sorted(items[:3]) == [[], ["A cup"], ["A pen"]]
    assert get("plan/")["prizes"][0].items() >= {"item": "A cup", "value": 20_00}.items()

    [lot] = get("lots/")["results"]
    paths = ("rounds/1/proof/", "rounds/1/proof/?session=2", f"lots/{lot['id']}/proof/")
    proofs = [get(path) for path in paths]
    assert proofs[0] != proofs[1]
    assert all(finding.holds for proof in proofs for finding in verify(proof))
    assert "no such session" in get("rounds/1/proof/?session=9")["detail"]
    assert "session" in get("rounds/1/proof/?session=x")


def test_a_rounds_proof_is_the_same_as_on_the_site_when_its_first_session_was_empty(clock, client):
    room = Evening(clock, **BOARD)
    for _ in range(4):
        room.sell(session=2)
    room.order("start")
    room.advance(3600)
    room.play_to_the_end()
    proof = reader(room.event)("rounds/1/proof/")
    assert proof["session"] == 2
    assert proof == client.get(f"/events/{room.event.slug}/rounds/1/proof.json").json()


def test_somebody_who_is_out_of_a_table_that_plays_on_has_no_seat(clock):
    room, [user] = Evening(clock, 3, **BOARD), funded_users(1)
    call, address = api(user), f"tournaments/{room.event.slug}/entry/"
    call("POST", address, {"session": 1})
    terms.entrants(room.event).filter(user=user).update(checked_in=True)
    room.order("start")
    assert call("GET", address).json()["seat"]["table_name"] == "Blue"
    room.order("disqualify", entry_id=room.event.entries.get(user=user).pk)
    assert call("GET", address).json()["seat"] is None
