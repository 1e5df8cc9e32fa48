import pytest
from django.contrib.sessions.models import Session

from accounts import standing
from blackjack.formats import FORMATS
from tables import control, sweep
from tables.models import Table
from tables.views.table import JUST_ENDED_SECONDS, LOOKS_BACK_PER_MINUTE
from tests.support.finished_tables import play_out
from tests.support.people import make_user
from tests.support.tables import begin, make_table, seat_in_order, stack_shoes


def test_X5_the_page_shows_the_seeds_hash_and_never_the_seed(client, table):
    page = client.get(table.get_absolute_url()).text
    assert table.commitment in page
    assert table.seed not in page


def test_a_table_stored_before_a_setting_existed_shows_its_default(client, db, clock):
    table = make_table(bots=2, format="cruise", hands=1)
    sweep.sweep()
    Table.objects.update(rules={"hands": 1})
    page = client.get(table.get_absolute_url()).text
    assert "<dd>5 to 200</dd>" in page
    assert "<dd>30 seconds</dd>" in page
    assert client.get(f"/tables/{table.code}/replay/").context["page"]["rules"] == table.rules


@pytest.mark.parametrize("tail", ["", "chat/", "hands/", "replay/", "frames/", "script/"])
def test_an_unknown_table_is_not_found(client, db, tail):
    assert client.get(f"/tables/nothing/{tail}").status_code == 404


def test_only_players_of_a_table_that_just_ended_are_led_to_the_event(client, table, ada, clock):
    def leaves_for():
        return client.get(table.get_absolute_url()).context["page"]["leave_for"]

    Table.objects.filter(pk=table.pk).update(home_url="/events/one/")
    assert leaves_for() == ""
    client.force_login(ada)
    control.abandon(table.pk)
    assert leaves_for() == "/events/one/"
    clock.advance(JUST_ENDED_SECONDS)
    assert leaves_for() == ""


def test_X5_earlier_hands_leave_out_the_hand_in_play(client, monkeypatch, clock, ada, ben):
    seat_in_order(monkeypatch)
    stack_shoes(monkeypatch, "TS TH TD 9S 7H 8D", "2S 3S 4S 5S 6S 7C")
    table = begin(make_table([ada, ben]))
    settled = ["1 bet 1500 secret", "2 bet 500", "1 stand", "2 stand"]
    play_out(table, settled, ["2 bet 7500 secret", "1 bet 500"])
    client.force_login(ada)
    (hand,) = client.get(f"/tables/{table.code}/hands/").json()["hands"]
    assert (hand["title"], hand["chips"]) == ("Hand 1", [26_500, 24_500])
    assert hand["dealer"] == {"cards": ["TD", "8D"], "total": 18}
    assert [(box["bet"], box["net"]) for box in hand["boxes"]] == [(1500, 1500), (500, -500)]


def test_looking_back_is_for_players_and_limited(client, clock, ada):
    address = f"/tables/{make_table([ada], bots=1).code}/hands/"
    assert client.get(address).status_code == 403
    client.force_login(ada)
    for _ in range(LOOKS_BACK_PER_MINUTE):
        assert client.get(address).json() == {"hands": []}
    assert client.get(address).status_code == 429


def test_how_to_play_covers_each_format_from_its_settings(client, db):
    page = client.get("/how-to-play/").text
    for name, format in FORMATS.items():
        assert f'<h2 id="{name}">{format.title}</h2>' in page
        assert f"{format.rules.chips:,} chips and play {format.rules.hands} hands" in page


def sign_in_news(client, table, key):
    return client.get(f"/tables/{table.code}/sign-in/", headers={"X-Page-Key": key})


def test_a_page_learns_that_its_sign_in_was_lost_and_when_a_reload_brings_the_seat_back(
    client, table, ada
):
    def news():
        return {name for name, value in sign_in_news(client, table, key).json().items() if value}

    client.force_login(ada)
    key = client.get(table.get_absolute_url()).context["page_key"]
    assert news() == set()
    Session.objects.all().delete()
    assert not sign_in_news(client, table, key).cookies  # It must not undo a sign-in under way.
    standing.exclude(ada, 1)  # That is not for whoever finds the page signed out.
    assert news() == {"signed_out"}
    client.force_login(make_user("Eve"))
    assert news() == {"signed_out"}
    client.force_login(ada)
    assert news() == {"reload"}
    standing.close(ada)
    assert "This account is closed." in sign_in_news(client, table, key).json()["barred"]
    assert sign_in_news(client, table, f"x{key}").status_code == 400
