import json

import pytest
from allauth.account.signals import password_changed
from django.test import Client

from accounts import tokens
from tests.support.desk import member, room_event
from tests.support.events import enter_bots, make_event, played_event
from tests.support.people import PASSWORD, make_user
from tests.support.tables import begin, make_table
from tournaments.api.limits import Throttle
from tournaments.events import editing
from tournaments.models import Event

pytestmark = pytest.mark.usefixtures("db", "clock")


def api(user=None):
    client = Client(headers={"Authorization": f"Token {tokens.renew(user)}"} if user else {})

    def call(method, path, body=None):
        content = body if isinstance(body, str) else json.dumps(body or {})
        return client.generic(method, f"/api/v1/{path}", content, "application/json")

    return call


def test_the_list_has_public_events_only_in_a_fixed_number_of_queries(django_assert_num_queries):
    enter_bots(make_event(name="Open"), 3)
    make_event(name="Other", format="series")
    private = make_event(name="Private", private=True)
    editing.copy(private, private=False)
    with django_assert_num_queries(2):
        listed = api()("GET", "tournaments/").json()["results"]
    assert [(one["name"], one["entrants"], one["pool"]) for one in listed] == [
        ("Other", 0, 0),
        ("Open", 3, 30_00),
    ]
    assert api()("GET", "tournaments/?format=series").json()["count"] == 1
    assert api()("GET", "tournaments/private/").status_code == 404
    assert api()("GET", f"tournaments/private/?invite={private.invitation}").status_code == 200


def test_a_finished_event_can_be_read_whole(transactional_db, clock):
    event, get = played_event(clock, 10, format="series"), api()

    def rows(path):
        return get("GET", f"tournaments/{event.slug}/{path}/").json()["results"]

    plan = get("GET", f"tournaments/{event.slug}/plan/").json()
    assert [one["tables"] for one in plan["rounds"]] == [[5, 5], [5], [5]]
    assert sum(one["prize"] for one in rows("standings")) == 100_00
    final, draw = rows("bracket")[-1], rows("draws")[-1]
    drawn = {seat["player"]["id"] for seat in final["seats"] if seat["route"] == "wildcard_seat"}
    assert drawn == {winner["player"]["id"] for winner in draw["winners"]}
    proofs = [
        f"tables/{final['code']}",
        f"tournaments/{event.slug}/draws/{draw['id']}",
        f"tournaments/{event.slug}/rounds/1",
    ]
    assert [get("GET", f"{path}/proof/").json()["kind"] for path in proofs] == [
        "table",
        "draw",
        "seating",
    ]
    assert get("GET", "tables/").json()["count"] == 4


def test_X5_a_table_in_play_gives_out_nothing():
    table = begin(make_table(bots=2))
    for part in ("", "proof/", "script/"):
        assert (
            api(member("Director", part or "Boss"))(
                "GET", f"tables/{table.code}/{part}"
            ).status_code
            == 404
        )


def test_a_player_enters_once_and_withdraws():
    path, ada = f"tournaments/{make_event().slug}/entry/", api(make_user())
    assert api()("POST", path).status_code == 401
    assert [ada("POST", path).json()["status"] for _ in range(2)] == ["entered"] * 2
    assert ada("GET", "wallet/").json() == {"currency": "PLAY", "balance": 989_00}
    assert ada("DELETE", path).status_code == 204
    statement = ada("GET", "wallet/statement/").json()["results"]
    assert [line["amount"] for line in statement] == [11_00, -11_00, 1000_00]


def test_a_full_event_says_so_and_has_a_waitlist():
    event, ada = make_event(capacity=2), api(make_user())
    enter_bots(event, 2)
    refusal = ada("POST", f"tournaments/{event.slug}/entry/")
    assert (refusal.status_code, refusal.json()) == (409, {"detail": "This event is full."})
    assert ada("POST", f"tournaments/{event.slug}/waitlist/").json()["status"] == "waiting"


NEW = {"name": "By API", "starts_at": "2030-04-01T19:00Z", "buy_in": 500, "publish": True}


def test_only_a_director_creates_an_event():
    for user in (make_user(), member("Cashier"), member("Scorekeeper")):
        assert api(user)("POST", "tournaments/", NEW).status_code == 403
    director = api(member("Director"))
    assert "min_bet" in director("POST", "tournaments/", NEW | {"rules": {"max_bet": 1}}).text
    assert (
        director("POST", "tournaments/", NEW | {"starts_at": "2020-01-01T00:00Z"}).status_code
        == 409
    )
    uneven = director("POST", "tournaments/", NEW | {"shares": [50_00, 30_00]})
    assert (uneven.status_code, list(uneven.json())) == (400, ["shares"])
    assert not Event.objects.exists()
    assert director("POST", "tournaments/", NEW).json()["status"] == "open"


def test_a_scorekeeper_enters_a_result_once():
    event, keeper = room_event(member("Director"), 2), api(member("Scorekeeper"))

    def send(who, *chips):
        seats = [{"seat": seat, "chips": stack} for seat, stack in enumerate(chips, start=1)]
        return who(
            "POST",
            f"tournaments/{event.slug}/results/",
            {"round": 1, "table": 1, "version": 0, "seats": seats},
        )

    assert send(api(make_user()), 5, 10).status_code == 403
    assert "extra hands" in send(keeper, 10, 10).json()["detail"]
    assert "one line for each seat" in send(keeper, 10).json()["detail"]
    assert [seat["place"] for seat in send(keeper, 5, 10.5).json()["seats"]] == [2, 1]
    assert send(keeper, 10, 5).status_code == 409


@pytest.mark.parametrize(
    ("body", "cause"), [("[" * 60_000, "nested"), (" " * 70_000, "65,536 bytes")], ids=range(2)
)
def test_an_unreasonable_body_is_refused(body, cause):
    assert cause in api(make_user())("POST", "practice/", body).json()["detail"]


def test_requests_are_throttled(monkeypatch, clock):
    monkeypatch.setattr(Throttle, "per_minute", 2)
    assert [api()("GET", "tables/").status_code for _ in range(3)] == [200, 200, 429]
    clock.advance(60)
    assert api()("GET", "tables/").status_code == 200


def test_a_token_is_shown_once_and_dies_with_the_password(client):
    ada = make_user()
    assert client.post("/settings/token/", {"renew": ""}).status_code == 302
    client.force_login(ada)
    assert "reauthenticate" in client.get("/settings/token/").url
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    key = client.post("/settings/token/", {"renew": ""}).context["key"]
    assert key not in client.get("/settings/token/").text
    program = Client(headers={"Authorization": f"Token {key}"})
    assert program.get("/api/v1/wallet/").status_code == 200
    password_changed.send(None, request=None, user=ada)
    assert program.get("/api/v1/wallet/").status_code == 401
