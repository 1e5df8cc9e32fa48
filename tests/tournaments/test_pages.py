import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from bracket.models import Berth
from tables.models import Table
from tables.tasks import sweep_tables
from tests.support.events import (
    enter_all,
    enter_bots,
    funded_users,
    make_event,
    play,
    played_event,
    round_is,
)
from tests.support.people import make_user
from tournaments.events import access, editing
from tournaments.models import Entry
from tournaments.running import lifecycle

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]


def text_of(client, path):
    answer = client.get(path)
    assert answer.status_code == 200
    return " ".join(strip_tags(answer.text).split())


def told(client, event, berth):
    client.force_login(berth.entrant.user)
    return text_of(client, event.get_absolute_url())


def test_M3_the_event_page_posts_the_price_the_prizes_and_the_plan(client):
    event = make_event(director=make_user("Dee"), shares=[7_000, 3_000])
    enter_bots(event, 8)
    text = text_of(client, event.get_absolute_url())
    for fact in ("to the pool10.00", "fee1.00", "DirectorDee", "1st70%56.00", "2 tables of 4"):
        assert fact in text


def test_the_rules_page_follows_the_settings(client):
    event = make_event(format="elimination", rules={"surrender": False, "min_bet": 2_000})
    text = text_of(client, f"/events/{event.slug}/rules/")
    assert all(words in text for words in ("From 2,000", "Secret Bet", "changes in the Final"))
    assert not any(words in text for words in ("Surrender", "Power Chip", "Misdeal"))
    text = text_of(client, f"/events/{make_event(format='series', in_person=True).slug}/rules/")
    assert all(words in text for words in ("Surrender", "Power Chip", "Misdeal"))


def test_a_private_event_needs_its_invitation(client):
    event, user = make_event(name="Hush", private=True), make_user()
    client.force_login(user)
    page = event.get_absolute_url()
    for path in (page, f"{page}?invite=é", f"{page}rules/", f"{page}calendar.ics"):
        assert client.get(path).status_code == 404
    assert client.post(f"{page}enter/").status_code == 404
    assert "Hush" not in text_of(client, "/")
    assert "Hush" in text_of(client, access.invitation_path(event))
    client.post(f"{page}enter/")
    client.logout()
    client.force_login(user)
    assert "You’re in" in text_of(client, page)


def test_a_draft_is_hidden(client, clock):
    draft = editing.create(name="Soon", format="cruise", sit_and_go=True, capacity=6)
    assert client.get(access.invitation_path(draft)).status_code == 404


def test_lobby_filters(client):
    make_event(name="Alpha", format="series")
    make_event(name="Bravo", sit_and_go=True, capacity=6, buy_in=0, fee=0)
    make_event(name="Delta", in_person=True)
    for query, names in {
        "format=series": {"Alpha"},
        "kind=sit_and_go": {"Bravo"},
        "format=cruise&price=paid": {"Delta"},
        "format=series&price=free": set(),
        "format=poker&page=x": {"Alpha", "Bravo", "Delta"},
    }.items():
        assert set(re.findall("Alpha|Bravo|Delta", text_of(client, f"/?{query}"))) == names


def test_an_entry_whose_add_on_fails_is_undone_with_the_reason(client):
    event = make_event(buy_in=999_00)
    client.force_login(make_user())
    answer = client.post(f"/events/{event.slug}/enter/", {"add_on": "on"}, follow=True)
    assert "Not enough money" in answer.text
    assert not Entry.objects.exists()


def test_actions_are_throttled_and_never_lead_off_the_site(client):
    event = make_event()
    client.force_login(make_user())
    path = f"/events/{event.slug}/withdraw/"
    for _ in range(30):
        assert client.post(path, {"next": "//example.com/"}).url == event.get_absolute_url()
    assert "too many requests" in client.post(path, follow=True).text


def test_my_tournaments_leads_with_where_to_be_next(client):
    (user,) = funded_users(1)
    enter_all(make_event(name="Tomorrow"), [user])
    now = make_event(name="Right Now", sit_and_go=True, capacity=6)
    enter_all(now, [user])
    enter_bots(now, 5)
    lifecycle.advance(now.pk)
    client.force_login(user)
    assert re.search("Right Now Your table is ready.*Tomorrow Starts in", text_of(client, "/my/"))
    assert client.get(now.get_absolute_url()).url == Table.objects.get().get_absolute_url()


def test_B7_players_are_told_whether_they_go_on_and_what_they_hold(client, clock):
    event = played_event(clock, 10, round_is(1, "playing"), format="series")
    sweep_tables()
    assert "Your table has ended" in told(client, event, Berth.objects.first())
    play(event, clock, lambda: round_is(2, "next")(event))
    winner, third = (Berth.objects.filter(place=place).first() for place in (1, 3))
    assert "You have a seat in the Final" in told(client, event, winner)
    assert "You hold 3 tickets" in told(client, event, third)
    play(event, clock, lambda: round_is(3, "playing")(event))
    out = Berth.objects.filter(entrant__entry__place__isnull=False).first()
    assert re.search(r"no tickets.*You finish \d+th overall, without", told(client, event, out))


def test_a_profile_shows_public_results_only(client, clock):
    played_event(clock, 2, name="Hush", private=True)
    winner = played_event(clock, 2, name="Open Cup").entries.get(place=1).user
    text = text_of(client, f"/players/{winner.pk}/")
    assert re.search("Events1 Wins1 .*Open Cup.* 1st of 2 20.00", text)
    assert "Hush" not in text


def test_public_pages_show_no_address_or_birth_date(client):
    user = make_user("Ada")
    event = make_event(director=make_user("Dee"))
    enter_all(event, [user])
    page = event.get_absolute_url()
    for path in ("/", page, f"{page}rules/", f"{page}calendar.ics", f"/players/{user.pk}/"):
        assert not re.search("@example|1990", client.get(path).text)


def test_queries_do_not_grow_with_the_field_or_the_lobby(client):
    event, user = make_event(), make_user()
    enter_all(event, [user])
    client.force_login(user)

    def counts():
        for path in ("/", event.get_absolute_url(), "/my/", f"/players/{user.pk}/"):
            with CaptureQueriesContext(connection) as queries:
                client.get(path)
            yield len(queries)

    make_event(sit_and_go=True, capacity=6)
    before = list(counts())
    enter_bots(event, 15)
    for _ in range(3):
        enter_bots(make_event(), 2)
        make_event(sit_and_go=True, capacity=6)
    assert list(counts()) == before
