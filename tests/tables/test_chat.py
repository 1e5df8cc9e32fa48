import pytest

from accounts import hooks
from tables import chat, control
from tables.models import ChatLine, Table
from tests.support.people import make_user


@pytest.fixture
def relayed(monkeypatch):
    sent = []
    monkeypatch.setattr(control, "relay", lambda table_id, message: sent.append(message))
    return sent


@pytest.fixture
def say(client, table, ada):
    client.force_login(ada)
    return lambda text: client.post(f"/tables/{table.code}/chat/", {"text": text})


def test_a_line_is_stored_relayed_and_readable_by_anybody(say, client, table, relayed):
    line = say("  <b>good</b>\n luck \u202e").json()
    assert (line["name"], line["text"]) == ("Ada", "<b>good</b> luck")
    assert relayed == [line]
    client.logout()
    assert client.get(f"/tables/{table.code}/chat/").json() == {"on": True, "lines": [line]}


def test_X6_spectators_cannot_write(say, client, relayed):
    for sign_in in (client.logout, lambda: client.force_login(make_user("Eve", staff=True))):
        sign_in()
        assert "Only the players" in say("stand!").json()["error"]
    assert not ChatLine.objects.exists()
    assert relayed == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" ", "Type a message"), ("x" * 201, "this one has 201"), ("a\0b", "control characters")],
)
def test_a_bad_line_is_refused_with_its_cause(say, text, cause):
    answer = say(text)
    assert answer.status_code == 400
    assert cause in answer.json()["error"]
    assert not ChatLine.objects.exists()


def test_the_rate_is_limited_for_a_while(say, clock):
    assert [say("hi").status_code for _ in range(6)] == [200] * 5 + [429]
    clock.advance(chat.WINDOW_SECONDS)
    assert say("x" * 200).status_code == 200


def test_the_director_can_switch_it_off(say, client, table):
    Table.objects.filter(pk=table.pk).update(chat=False)
    assert "switched chat off" in say("hi").json()["error"]
    assert client.get(f"/tables/{table.code}/chat/").json()["on"] is False


def test_it_closes_some_time_after_the_table(say, table, clock):
    control.abandon(table.pk)
    assert say("good game").status_code == 200
    clock.advance(chat.OPEN_AFTER_END_SECONDS + 1)
    assert "chat is closed" in say("anyone?").json()["error"]


def test_a_newcomer_gets_only_the_latest_lines_in_order(table, ada):
    ChatLine.objects.bulk_create(ChatLine(table=table, user=ada, text=n) for n in range(60))
    assert [line["text"] for line in chat.logs([table.pk])[0]["lines"]] == [
        str(n) for n in range(10, 60)
    ]


def test_lines_are_in_a_players_data_and_go_when_the_account_closes(say, table, ada, ben):
    say("good luck")
    chat.say(table, ben.pk, "thanks")
    assert [line["text"] for line in hooks.data_sections["chat"](ada)] == ["good luck"]
    hooks.closed.send(type(ada), user=ada)
    assert [line["text"] for line in chat.logs([table.pk])[0]["lines"]] == ["thanks"]
