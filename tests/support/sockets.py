"""Real sockets to the live site."""

import json
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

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

    def closed(self):
        """The last refusal's code, and the close code."""
        refusal = None
        try:
            while True:
                refusal = self.next("refused")["code"]
        except ConnectionClosed as closing:
            return refusal, closing.rcvd.code

    def move(self, text):
        self.send(type="move", seq=self.seq, move=text)


@pytest.fixture
def join(site):
    with ExitStack() as opened:

        def open_socket(code, user=None, origin=site, kind="tables", query="", **headers):
            if user:
                headers["Cookie"] = "{name}={value}".format(**session_cookie(user))
            address = f"{site.replace('http', 'ws')}/ws/{kind}/{code}/{query}"
            socket = connect(address, origin=origin, additional_headers=headers, proxy=None)
            return Client(opened.enter_context(socket))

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
