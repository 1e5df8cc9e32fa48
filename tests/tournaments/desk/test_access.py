"""Every staff page and action, as each role, as a player, and as a director who plays."""

import pytest
from django.contrib import admin
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.models import User
from benchmarks import staging
from tests.support.desk import desk_url, match_of, member, room_event
from tests.support.people import make_user
from tournaments.desk.urls import PAGES
from tournaments.models import Act
from tournaments.running.orders import ORDERS

D, C, S = "Director", "Cashier", "Scorekeeper"
# Written out, not derived, so that a page with the wrong guard fails here.
MAY_OPEN = {
    **dict.fromkeys(["control", "act", "plan", "publish"], (D,)),
    **dict.fromkeys(["scores", "score"], (D, S)),
    **dict.fromkeys(
        ["report", "report_csv", "players", "walk_in", "remove", "export", "import"], (D, C)
    ),
    **{page.name: (D, C, S) for page in PAGES if page.name.startswith("print")},
}
MAY_LIST = {
    "tournaments.event": (D, C, S),
    "tournaments.entry": (D, C),
    "tournaments.act": (D,),
}


@pytest.fixture
def event(director):
    return room_event(director, 4)


@pytest.fixture
def clients(event):
    playing = member(D, "Playing Director")
    staging.put_in(event, [playing], 99)
    users = {role: member(role, f"A {role}") for role in (D, C, S)}
    users |= {
        "player": make_user(),
        "bare staff": make_user("Bare", staff=True),
        "playing": playing,
    }
    found = {who: Client() for who in (*users, "visitor")}
    for who, user in users.items():
        found[who].force_login(user)
    return found


def gets_in(response):
    assert response.status_code < 500
    return response.status_code != 403 and "/login/" not in response.get("Location", "")


def who_gets_in(clients, address):
    by_method = [
        {who for who, client in clients.items() if gets_in(client.generic(method, address))}
        for method in ("GET", "POST")
    ]
    assert by_method[0] == by_method[1], address
    return by_method[0]


def test_every_desk_page_and_order_admits_only_its_roles(event, clients):
    assert {page.name for page in PAGES} == MAY_OPEN.keys()
    arguments = {"act": [[name] for name in ORDERS], "score": [[match_of(event, 1).pk]]}
    for name, roles in MAY_OPEN.items():
        for extra in arguments.get(name, [[]]):
            assert who_gets_in(clients, desk_url(name, event, *extra)) == set(roles), (name, extra)


def test_settings_are_for_directors_who_do_not_play(event, clients):
    assert who_gets_in(clients, reverse("admin:tournaments_event_change", args=[event.pk])) == {D}
    assert who_gets_in(clients, reverse("admin:tournaments_event_add")) == {D, "playing"}
    assert who_gets_in(clients, reverse("admin:tournaments_event_delete", args=[event.pk])) == set()


def test_every_admin_list_admits_only_its_roles(clients):
    del clients["playing"]
    for model in admin.site._registry:
        label = model._meta.label_lower
        expected = (C,) if model.__module__.startswith("wallet") else MAY_LIST.get(label, ())
        address = reverse(f"admin:{label.replace('.', '_')}_changelist")
        assert who_gets_in(clients, address) == set(expected), label


def test_X5_admin_has_no_page_for_seeds_logs_or_tokens():
    registered = {model._meta.app_label for model in admin.site._registry}
    assert not registered & {"tables", "bracket", "authtoken"}


def test_not_even_a_superuser_edits_the_audit_log(client, event):
    client.force_login(make_user("Root", staff=True, is_superuser=True))
    line = Act.objects.create(event=event, action="Ruled")
    for action in ("change", "delete"):
        assert (
            client.post(reverse(f"admin:tournaments_act_{action}", args=[line.pk])).status_code
            == 403
        )


def test_admin_lists_take_no_more_queries_with_10_000_entrants(client, director, event):
    addresses = [
        reverse(f"admin:tournaments_{name}_changelist") for name in ("event", "entry", "act")
    ]
    addresses += [desk_url(name, event) for name in ("players", "control", "report")]

    def queries():
        for address in addresses:
            with CaptureQueriesContext(connection) as made:
                assert client.get(address).status_code == 200
            yield len(made)

    def add_entrants(positions):
        users = User.objects.bulk_create(User(name=f"Extra {n}", kind="walk_in") for n in positions)
        staging.put_in(event, users, positions[0])

    add_entrants(range(5, 201))  # Enough to fill a page with the same kind of row.
    few = list(queries())
    add_entrants(range(201, 10_001))
    assert list(queries()) == few
