"""Real sockets against the real server."""

import json
from contextlib import suppress

import pytest
from django.contrib.sessions.models import Session
from django.test import Client as Browser
from prometheus_client import REGISTRY
from rest_framework.authtoken.models import Token
from websockets.exceptions import ConnectionClosed, InvalidStatus

from accounts.models import User
from core.realtime import admission, sockets
from tables import control
from tables.models import Move
from tests.support.people import make_user
from tests.support.tables import make_table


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
    monkeypatch.setattr("core.realtime.topics.publish", lose)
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


def test_a_token_plays_for_its_owner_until_it_is_deleted(game, join):
    table, _, ben = game
    token = Token.objects.create(user=table.seats.get(number=1).user)
    program = join(table.code, Authorization=f"Token {token.key}")
    program.my_turn()
    program.move("bet 1500")
    assert ben.my_turn()["table"]["seats"][0]["box"]["bet"] == 1500
    key = token.key
    token.delete()
    assert program.closed() == ("signed_out", sockets.SIGNED_OUT)
    for bad in (key, "", "\xe9 x"):
        assert join(table.code, Authorization=f"Token {bad}").closed() == ("bad_token", 4403)


def sign_out(user, browser):
    browser.post("/accounts/logout/")


def change_password(user, browser):
    user.set_password("another long phrase")
    user.save()


def ban(user, browser):
    user.is_active = False
    user.save()


@pytest.fixture
def no_rounds(monkeypatch):
    """Only an announcement can close a socket. Ask for it before the site, which starts a round."""
    monkeypatch.setattr(admission, "ROUND_SECONDS", 3600)


@pytest.mark.parametrize("change", [sign_out, change_password, ban])
def test_a_socket_stops_as_soon_as_its_sign_in_does(no_rounds, join, change):
    user, browser = make_user(), Browser()
    browser.force_login(user)
    table, cookie = make_table([user], bots=1), f"sessionid={browser.session.session_key}"
    player = join(table.code, Cookie=cookie)
    assert player.next("waiting")["seated"]
    change(user, browser)
    assert player.closed() == ("signed_out", sockets.SIGNED_OUT)
    assert not join(table.code, Cookie=cookie).next("waiting")["seated"]


def test_a_lapsed_sign_in_is_found_without_any_announcement(game, join):
    table, ada, ben = game
    eve = join(table.code, make_user("Eve"))
    eve.next("snapshot")
    User.objects.filter(name="Ada").update(is_active=False)
    assert ada.closed() == ("signed_out", sockets.SIGNED_OUT)
    ben.send(type="ping")
    ben.next("pong")
    Session.objects.all().delete()
    assert ben.closed() == eve.closed() == ("signed_out", sockets.SIGNED_OUT)


def test_sockets_are_limited_for_each_user_and_address(join, settings):
    settings.CUTCARD_SOCKETS_PER_USER, settings.CUTCARD_SOCKETS_PER_ADDRESS = 1, 3
    user = make_user()
    code = make_table([user], bots=1).code
    first = join(code, user)
    first.next("waiting")
    assert join("lobby", user, kind="pages").closed() == ("too_many", 4429)
    elsewhere = {"X-Forwarded-For": "192.0.2.7"}
    for _ in range(3):
        join(code, **elsewhere).next("waiting")
    assert join("lobby", kind="pages", **elsewhere).closed() == ("too_many", 4429)
    first.socket.close()
    assert join(code, user).next("waiting")["seated"]


def test_a_flood_is_refused_then_cut_off_while_the_table_plays_on(game, join):
    table, ada, ben = game
    flooder = join(table.code)
    with suppress(ConnectionClosed):
        for _ in range(400):
            flooder.send(type="sync")
    assert flooder.closed() == ("too_fast", 4429)
    ada.move("bet 500")
    ben.my_turn()


def test_a_flood_of_bytes_that_never_make_a_message_is_cut_off(game, join):
    flooder = join(game[0].code)
    with suppress(ConnectionClosed):
        for number in range(3000):
            flooder.socket.pong(b"%0120d" % number)
    assert flooder.closed() == (None, 4429)


def test_a_crowd_of_spectators_hears_every_update_in_order(game, join, monkeypatch):
    monkeypatch.setattr("tables.sockets.audience.SPECTATORS_AT_ONCE", 2)
    table, ada, ben = game
    crowd = [join(table.code) for _ in range(5)]
    (first,) = {one.next("snapshot")["seq"] for one in crowd}
    ada.move("bet 500")
    ben.my_turn()
    ben.move("bet 500")
    for one in crowd:
        assert [one.next("update")["seq"] - first for _ in range(2)] == [1, 2]


def test_moves_timers_and_sockets_are_measured(site, request):
    def counts():
        names = ("cutcard_move_seconds_count", "cutcard_timer_lag_seconds_count")
        sockets = REGISTRY.get_sample_value("cutcard_open_sockets", {"kind": "table"}) or 0
        return [*map(REGISTRY.get_sample_value, names), sockets]

    moves, timers, open_sockets = counts()
    _, ada, ben = request.getfixturevalue("game")
    for player, move in [(ada, "bet 500"), (ben, "bet 500"), (ada, "stand"), (ben, "stand")]:
        if (player, move) != (ada, "bet 500"):
            player.my_turn()
        player.move(move)
    ben.my_turn()
    ben.send(type="ping")
    ben.next("pong")
    after = counts()
    assert (after[0], after[2]) == (moves + 4, open_sockets + 2)
    assert after[1] > timers
