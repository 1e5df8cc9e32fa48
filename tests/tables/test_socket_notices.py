"""What a socket is told beside the game: its own value, removals and names."""

import json

from accounts import standing
from accounts.models import User
from tables import control
from tests.support.people import make_user
from tests.support.tables import make_table


def with_value(client):
    return client.until(lambda message: message.get("value"))["value"]


def test_a_value_is_replaced_only_on_purpose_and_shown_only_to_its_owner(join):
    ada, ben = make_user("Ada"), make_user("Ben")
    table = make_table([ada, ben])
    phone = join(table.code, ada)
    assert phone.next("waiting")["value"] is None
    phone.send(type="ready", value="first", replace=False)
    assert with_value(phone) == "first"
    phone.send(type="ready", value="second", replace=False)
    phone.send(type="ready", value="third", replace="no")
    assert "true or false" in phone.next("refused")["reason"]
    assert table.seats.get(user=ada).value == "first"
    assert join(table.code, ada).next("waiting")["value"] == "first"
    for other in (ben, None):
        assert "first" not in json.dumps(join(table.code, other).next("waiting"))
    phone.send(type="ready", value="typed")
    phone.until(lambda message: message.get("value") == "typed")


def test_an_open_socket_cannot_play_after_self_exclusion_even_if_no_word_reaches_it(
    game, monkeypatch
):
    async def lose(*args, **kwargs):
        pass

    _, ada, ben = game
    monkeypatch.setattr("core.realtime.topics.publish", lose)
    standing.exclude(User.objects.get(name="Ada"), 1)
    ada.move("bet 5000")
    assert ada.next("refused")["code"] == "barred"
    assert ben.my_turn()["table"]["seats"][0]["box"]["bet"] == 500
    ada.send(type="sit_in")
    assert ada.next("refused")["code"] == "barred"
    monkeypatch.setattr("tables.sockets.host.STALE_ROSTER_SECONDS", 0)
    assert "self-excluded until" in ada.next("details")["removal"]["text"]


def test_T12_only_the_disqualified_player_hears_why(game, join):
    table, ada, ben = game
    user, spectator = User.objects.get(name="Ada"), join(table.code)
    spectator.next("snapshot")
    control.disqualify(table.pk, user.pk, "Took advice")
    removal = ada.next("details")["removal"]
    assert removal["kind"] == "disqualified"
    assert "Took advice" in removal["text"]
    again = join(table.code, user).next("snapshot")
    assert (again["removal"], again["leaving"]) == (removal, [1])
    for other in (ben, spectator):
        heard = []
        other.send(type="sync")
        other.until(lambda message: heard.append(message) or "rules" in message)  # noqa: B023
        assert "advice" not in json.dumps(heard)


def test_a_new_name_reaches_open_sockets_and_those_that_come_later(game, join):
    table, _, ben = game
    user = User.objects.get(name="Ada")
    user.name = "Adele"
    user.save()
    for message in (ben.next("details"), join(table.code).next("snapshot")):
        assert [player["name"] for player in message["players"]] == ["Adele", "Ben"]
