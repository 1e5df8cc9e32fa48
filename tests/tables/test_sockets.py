"""Real sockets against the real server."""

import json
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tables import control
from tables.models import Move
from tests.support.browser import session_cookie
from tests.support.people import make_user
from tests.support.tables import make_table, seat_in_order, stack_shoes


class Client:
    def __init__(self, socket):
        self.socket = socket
        self.seq = 0

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def until(self, wanted):
        while True:
            message = json.loads(self.socket.recv(timeout=20))
            self.seq = message.get("seq", self.seq)
            if wanted(message):
                return message

    def next(self, kind):
        return self.until(lambda message: message["type"] == kind)

    def my_turn(self):
        return self.until(lambda message: (message.get("you") or {}).get("options"))

    def move(self, text):
        self.send(type="move", seq=self.seq, move=text)


@pytest.fixture
def join(site):
    with ExitStack() as sockets:

        def open_socket(code, user=None, origin=site):
            cookie = {"Cookie": "{name}={value}".format(**session_cookie(user))} if user else {}
            address = f"{site.replace('http', 'ws')}/ws/tables/{code}/"
            socket = connect(address, origin=origin, additional_headers=cookie, proxy=None)
            return Client(sockets.enter_context(socket))

        yield open_socket


@pytest.fixture
def game(join, monkeypatch):
    """Ada is to bet, then Ben."""
    seat_in_order(monkeypatch)
    stack_shoes(monkeypatch, "TS TH 9D 6C 9S 8H")
    users = [make_user("Ada"), make_user("Ben")]
    table = make_table(users)
    ada, ben = (join(table.code, user) for user in users)
    for player in (ada, ben):
        player.next("waiting")
        player.send(type="ready", value="mine")
    ada.my_turn()
    return table, ada, ben


def test_a_move_is_stored_before_anybody_hears_of_it(game):
    table, ada, ben = game
    ada.move("bet 1000")
    update = ben.my_turn()
    assert update["table"]["seats"][0]["box"]["bet"] == 1000
    assert Move.objects.get(table=table, seq=update["seq"]).order == "move 1 bet 1000"


def test_a_double_click_moves_once(game):
    table, ada, _ = game
    ada.move("bet 1000")
    ada.move("bet 1000")
    assert ada.next("refused")["code"] == "stale"
    assert table.moves.filter(order__startswith="move").count() == 1


def test_only_a_seats_owner_can_move_for_it(game, join):
    table, ada, ben = game
    others = {"not_seated": [join(table.code), join(table.code, make_user("Eve", staff=True))]}
    for code, clients in (others | {"out_of_turn": [ben]}).items():
        for client in clients:
            client.send(type="move", seq=ada.seq, move="bet 500", seat=1)
            assert client.next("refused")["code"] == code
    assert not table.moves.filter(order__startswith="move").exists()


def test_X1_a_secret_bet_reaches_its_owner_alone_even_after_reconnecting(game, join):
    table, ada, ben = game
    ada.move("bet 13500 secret")
    assert "13500" not in json.dumps([ben.my_turn(), join(table.code).next("snapshot")])
    owner = table.seats.get(number=1).user
    assert join(table.code, owner).next("snapshot")["you"]["box"]["bet"] == 13500


def test_orders_from_another_process_arrive_in_order(game):
    table, ada, _ = game
    seq = ada.seq
    control.pause(table.pk)
    control.resume(table.pk)
    updates = [ada.next("update") for _ in range(2)]
    assert [(one["seq"] - seq, one["status"]) for one in updates] == [(1, "paused"), (2, "playing")]


def test_a_lost_broadcast_is_made_up_from_the_log(game, monkeypatch):
    async def lose(*args, **kwargs):
        pass

    table, ada, _ = game
    monkeypatch.setattr("core.topics.publish", lose)
    control.pause(table.pk)
    assert ada.next("update")["status"] == "paused"


def test_bad_messages_are_refused_with_their_cause(game):
    _, ada, _ = game
    causes = {
        "{": "not JSON",
        "[]": "type must be",
        b"\x00": "must be text",
        '{"type": "move", "move": "hit"}': "needs seq",
        json.dumps({"type": "move", "seq": ada.seq, "move": "fly"}): "not a move",
        json.dumps({"type": "move", "seq": ada.seq, "move": "timeout"}): "server's clock",
        json.dumps({"type": "ready", "value": "late"}): "fixed",
        " " * 2000: "1024 bytes",
    }
    for text, cause in causes.items():
        ada.socket.send(text)
        assert cause in ada.next("refused")["reason"]


def test_another_sites_page_cannot_connect(join):
    with pytest.raises(InvalidStatus, match="403"):
        join(make_table(bots=2).code, origin="https://elsewhere.example")


def test_an_unknown_table_closes_the_socket(join):
    with pytest.raises(ConnectionClosed, match="4404"):
        join("nosuchtable").next("snapshot")
