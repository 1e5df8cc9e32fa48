"""What an event decides for its tables: who may watch, what is announced, and its pauses."""

import pytest
from django.test import Client
from rest_framework.authtoken.models import Token

from core.realtime.sockets import NOT_FOUND
from tables import practice
from tables.models import Table
from tests.support.desk import give_order, member, start_now
from tests.support.events import enter_all, enter_bots, funded_users, make_event, play, round_is
from tests.support.people import make_user
from tests.support.tables import roster_of
from tournaments.events.access import invitation_path
from tournaments.running import lifecycle
from tournaments.running.locking import changing

PAGES = ["", "chat/", "replay/", "frames/", "script/", "check/", "proof.json"]


def addresses(table):
    api = [f"/api/v1/tables/{table.code}/{tail}" for tail in ("", "proof/", "script/")]
    return [table.get_absolute_url() + tail for tail in PAGES] + api


def answers(client, table, query=""):
    return {client.get(address + query).status_code for address in addresses(table)}


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def started(people, **settings):
    event = make_event(**settings)
    enter_all(event, people)
    with changing(event.pk) as locked:
        start_now(locked)
    lifecycle.advance(event.pk)
    return event


def test_a_private_events_tables_are_held_to_its_invitation(transactional_db, clock):
    (player,) = funded_users(1)
    event = make_event(private=True)
    enter_all(event, [player])
    enter_bots(event, 6)
    play(event, clock)
    own = player.seats.earliest("pk").table
    other = Table.objects.exclude(seats__user=player).earliest("pk")
    invited, elsewhere = Client(), Client()
    invited.get(invitation_path(event))
    elsewhere.get(invitation_path(make_event(name="Another", private=True)))

    for table in (own, other):
        for client in (invited, signed_in(player)):
            assert answers(client, table) == {200}
    for group in ("Director", "Scorekeeper", "Cashier"):
        assert answers(signed_in(member(group)), own) == {200}
    for address in addresses(own):
        assert Client().get(f"{address}?invite={event.invitation}").status_code == 200
    assert "private" in invited.get(f"{own.get_absolute_url()}frames/")["Cache-Control"]
    # By now the replay is in the cache.
    for client in (Client(), elsewhere, signed_in(make_user("Eve"))):
        assert answers(client, own) == answers(client, own, "?invite=wrong") == {404}
    assert Client().get(f"/api/v1/tables/{own.code}/").json() == (
        Client().get("/api/v1/tables/nothing/").json()
    )

    event.entries.filter(user=player).update(status="refused")
    assert answers(signed_in(player), own) == {200}
    frame = Client().get(f"{event.get_absolute_url()}embed/?invite={event.invitation}").text
    assert f"{own.get_absolute_url()}replay/?invite={event.invitation}" in frame


def test_a_private_tables_socket_is_held_to_the_invitation(join):
    people = funded_users(2)
    event = started(people, private=True)
    code, invited = Table.objects.get().code, Client()
    invited.get(invitation_path(event))
    token = Token.objects.create(user=member("Cashier"))
    for welcome in (
        join(code, people[0]),
        join(code, member("Director")),
        join(code, Authorization=f"Token {token.key}"),
        join(code, Cookie=f"sessionid={invited.session.session_key}"),
        join(code, query=f"?invite={event.invitation}"),
    ):
        assert len(welcome.next("waiting")["players"]) == 2
    for stranger in (join(code), join(code, make_user("Eve")), join(code, query="?invite=%ff")):
        assert stranger.closed() == (None, NOT_FOUND)


def test_a_practice_table_stays_open_to_whoever_has_its_address(client, db):
    table = practice.open_practice(make_user(), "cruise", last_hands=False)
    assert client.get(table.get_absolute_url()).status_code == 200


def test_an_announcement_reaches_later_sockets_until_it_is_taken_down(join):
    director = signed_in(member("Director"))
    event = started(funded_users(2))
    code = Table.objects.get().code
    early = join(code)
    assert early.next("waiting")["announcement"] == ""
    for text in ("Tea is up", ""):
        give_order(director, event, "announce", text=text)
        assert early.next("announcement")["text"] == text
        assert early.next("waiting")["announcement"] == text
        assert join(code).next("waiting")["announcement"] == text


def test_an_announcement_is_at_later_tables_and_not_at_finished_ones(transactional_db, clock):
    event = make_event()
    enter_bots(event, 7)
    give_order(signed_in(member("Director")), event, "announce", text="Tea is up")
    play(event, clock, lambda: round_is(2, "playing")(event))
    shown = [roster_of(table.pk).announcement for table in Table.objects.order_by("pk")]
    assert shown == ["", "", "Tea is up"]


@pytest.mark.usefixtures("db", "clock")
def test_resuming_an_event_leaves_a_table_that_was_paused_by_itself():
    def paused():
        return [table.is_paused for table in Table.objects.order_by("pk")]

    director, event = signed_in(member("Director")), started(funded_users(7))
    first = f"?match={Table.objects.earliest('pk').match.pk}"
    give_order(director, event, "pause-table", first)
    give_order(director, event, "pause")
    assert "The whole event is paused" in give_order(director, event, "resume-table", first).text
    assert paused() == [True, True]
    give_order(director, event, "resume")
    assert paused() == [True, False]
    give_order(director, event, "resume-table", first)
    assert paused() == [False, False]
