"""Every staff page and action, as each role, as a player, and as a director who plays."""

from urllib.parse import urlsplit

import pytest
from django.contrib import admin
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import resolve, reverse

from accounts.models import User
from benchmarks import staging
from tests.support.desk import desk_url, match_of, member, room_event
from tests.support.people import make_user
from tournaments.desk.members.admin import PAGES as MEMBER_PAGES
from tournaments.desk.urls import PAGES
from tournaments.models import Act, SavedTemplate
from tournaments.running.orders import ORDERS

D, C, S = "Director", "Cashier", "Scorekeeper"
# Written out, not derived, so that a page with the wrong guard fails here.
MAY_OPEN = {
    **dict.fromkeys(["control", "plan", "file", "save_template", "publish", "write"], (D,)),
    **dict.fromkeys(["scores", "score"], (D, S)),
    "won_seats": (D, C),
    **dict.fromkeys(["owed", "cash", "sell", "sale", "take_back", "receipt", "till"], (D, C)),
    **dict.fromkeys(
        ["report", "report_csv", "players", "walk_in", "remove", "export", "import"], (D, C)
    ),
    **{page.name: (D, C, S) for page in PAGES if page.name.startswith("print")},
}
NOT_STAFF, SIGN_IN = ("player", "visitor"), "login"
# What those who get in are told, for a GET and for an empty POST, while the event is running.
OPENS, TO_CONTROL, TO_PLAYERS = (200, 200), ("desk_control",) * 2, ("desk_players",) * 2
ANSWERS = {
    "publish": (405, "desk_control"),
    "players": (200, "desk_players"),
    "cash": (200, "desk_cash"),
    "walk_in": ("desk_sell",) * 2,
    "take_back": TO_PLAYERS,
    "remove": TO_PLAYERS,
    "import": ("desk_players", 200),
}
# An order that cannot be given now leads back to the control room.
ORDER_ANSWERS = {
    **dict.fromkeys(["move", "substitute", "wishes", "deal"], OPENS),
    **dict.fromkeys(["seats", "refund", "tickets"], TO_CONTROL),
    **dict.fromkeys(["start", "pause", "announce", "ruling", "disqualify", "cancel"], OPENS),
    **dict.fromkeys(
        ["delay", "resume", "pause-table", "resume-table", "refuse", "share", "end-sales"],
        TO_CONTROL,
    ),
}
MAY_LIST = {
    "accounts.member": (D, C),
    "tournaments.event": (D, C, S),
    "tournaments.entry": (D, C),
    "tournaments.act": (D,),
    "tournaments.season": (D,),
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


def outcome(client, method, address):
    """The status, or for a redirect the name of the page that it leads to."""
    response = client.generic(method, address)
    if response.status_code == 302:
        return resolve(urlsplit(response["Location"]).path).url_name
    return response.status_code


def check_access(clients, address, roles, answers=OPENS):
    """These roles get these answers to GET and POST. Everybody else is kept out."""
    found = {
        who: tuple(outcome(client, method, address) for method in ("GET", "POST"))
        for who, client in clients.items()
    }
    kept_out = {who: (SIGN_IN if who in NOT_STAFF else 403,) * 2 for who in clients}
    assert found == kept_out | dict.fromkeys(roles, answers), address


def test_every_desk_page_admits_only_its_roles(event, clients):
    assert {page.name for page in PAGES} == {*MAY_OPEN, "act"}
    keys = {"score": [match_of(event, 1).pk], "cash": [event.entries.earliest("position").pk]}
    keys["sale"] = keys["receipt"] = keys["cash"]
    for name, roles in MAY_OPEN.items():
        extra = keys.get(name, [])
        check_access(clients, desk_url(name, event, *extra), roles, ANSWERS.get(name, OPENS))


def test_every_order_is_for_directors_who_do_not_play(event, clients):
    assert ORDERS.keys() == ORDER_ANSWERS.keys()
    entry = event.entries.earliest("position")
    for name, answers in ORDER_ANSWERS.items():
        check_access(clients, f"{desk_url('act', event, name)}?entry={entry.pk}", [D], answers)


def test_a_missing_page_does_not_count_as_getting_in(event, clients):
    address = desk_url("act", event, "no-such-order")
    check_access(clients, address, [D], (404, 404))
    with pytest.raises(AssertionError, match="no-such-order"):
        check_access(clients, address, [D])


def test_settings_are_for_directors_who_do_not_play(event, clients):
    check_access(clients, reverse("admin:tournaments_event_change", args=[event.pk]), [D])
    check_access(clients, reverse("admin:tournaments_event_add"), [D, "playing"])
    check_access(clients, reverse("admin:tournaments_event_upload"), [D, "playing"])
    check_access(clients, reverse("admin:tournaments_event_delete", args=[event.pk]), [])


def test_the_pages_that_belong_to_no_event_admit_only_their_roles(clients):
    saved = SavedTemplate.objects.create(name="Ours", summary="Ours.", file={"name": "Ours"})
    scorekeeper = User.objects.get(name=f"A {S}")
    directors = [D, "playing"]
    for name, keys, roles, answers in [
        ("desk_new_event", [], directors, OPENS),
        ("desk_from_template", ["cruise"], directors, OPENS),
        ("desk_remove_template", [saved.pk + 1], directors, ("desk_new_event",) * 2),
        ("staff", [], directors, OPENS),
        ("staff_person", [scorekeeper.pk], directors, OPENS),
        ("staff_link", ["unknown"], directors, (404, 404)),
        ("accounts_user_add", [], [], OPENS),
        ("backups", [], [], OPENS),
        ("backup", ["any"], [], OPENS),
        ("backup_file", ["any"], [], OPENS),
    ]:
        check_access(clients, reverse(f"admin:{name}", args=keys), roles, answers)


def test_every_admin_list_admits_only_its_roles(clients):
    del clients["playing"]
    for model in admin.site._registry:
        label = model._meta.label_lower
        roles = (C,) if model.__module__.startswith("wallet") else MAY_LIST.get(label, ())
        check_access(clients, reverse(f"admin:{label.replace('.', '_')}_changelist"), roles)


def test_the_pages_of_members_are_for_those_who_work_a_desk(event, clients):
    first, second = event.entries.values_list("user", flat=True)[:2]
    del clients["playing"]
    pages = {
        "changelist": ([], OPENS),
        "winnings": ([], OPENS),
        **{name: ([first], OPENS) for name in ("change", "exclude", "duplicates")},
        "merge": ([first, second], (200, "accounts_member_merge")),
    }
    assert pages.keys() == MEMBER_PAGES.keys()
    for name, (keys, answers) in pages.items():
        address = reverse(f"admin:accounts_member_{name}", args=keys) + "?year=2026"
        check_access(clients, address, (D, C), answers)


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
