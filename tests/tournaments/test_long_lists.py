"""A list reads an index to find its page, and then only the rows that it shows."""

from functools import partial

import pytest
from django.db.backends.sqlite3 import _functions

from accounts.models import User
from benchmarks import past
from core import bulk
from tables import practice
from tables.models import Table
from tests.support.counting import sqlite_steps, statements
from tests.support.people import make_user
from tournaments.models import Entry, Event, Letter
from tournaments.outbox import mail
from wallet import play_money

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]

# The steps that each further row may cost: enough to count and sort its key.
MOST_STEPS = {
    "/": (Event, 10),
    "/?format=series&price=free": (Event, 20),
    "/api/v1/tournaments/": (Event, 10),
    "/api/v1/tournaments/?status=finished": (Event, 30),
    "/api/v1/tables/": (Table, 10),
    "/api/v1/tables/?page=last": (Table, 20),
    "/admin/tournaments/event/": (Event, 25),
    "/players/{player}/": (Event, 100),
}


@pytest.fixture
def admin_user():
    return User.objects.create_superuser("root@example.com", "Root")


@pytest.mark.sqlite
def test_a_longer_history_costs_each_list_a_few_steps_a_row(admin_client):
    past.finished_event()
    original, player = past.last_keys(), Entry.objects.first().user_id
    measured = []
    for copies in (101, 50):
        past.copy(original, copies)
        Letter.objects.all().delete()
        sent = [(str(pk), pk) for pk in Entry.objects.values_list("pk", flat=True)]
        bulk.append(Letter(due_at=None), ["key", "entry_id"], sent)
        calls = {one: partial(admin_client.get, one.format(player=player)) for one in MOST_STEPS}
        assert {call().status_code for call in calls.values()} == {200}
        calls |= {"mail": mail.send_due, "practice": practice.clear_away}
        calls["newcomer"] = partial(admin_client.get, "/my/")
        measured.append({name: sqlite_steps(call) for name, call in calls.items()})
    more = {name: measured[1][name] - measured[0][name] for name in measured[0]}
    rows = {Event: 50, Table: 50 * original[Table]}
    each = {path: more[path] // rows[model] for path, (model, _) in MOST_STEPS.items()}
    assert {path: steps for path, steps in each.items() if steps > MOST_STEPS[path][1]} == {}
    assert (more["mail"], more["practice"], more["newcomer"]) == (0, 0, 0)


def test_pages_of_tables_follow_on_newest_first(client):
    past.finished_event()
    Table.objects.filter(pk=Table.objects.earliest("pk").pk + 3).update(listed=False)
    pages = [client.get("/api/v1/tables/", {"page": n, "page_size": 6}).json() for n in (1, 2, 3)]
    codes = Table.objects.filter(listed=True).order_by("-pk").values_list("code", flat=True)
    assert [one["code"] for page in pages for one in page["results"]] == list(codes)
    assert {page["count"] for page in pages} == {16}
    assert len(statements(partial(client.get, "/api/v1/tables/"))) == 4


def test_a_statements_later_page_has_its_running_balance(client):
    client.force_login(user := make_user())
    start = client.get("/api/v1/wallet/").json()["balance"]
    for amount in (1, 20, 300, 4000):
        play_money.grant(user, amount, f"gift:{amount}")
    page = client.get("/api/v1/wallet/statement/", {"page": 2, "page_size": 2}).json()["results"]
    assert [(one["amount"], one["balance"] - start) for one in page] == [(20, 21), (1, 1)]


@pytest.mark.sqlite
def test_a_search_of_entries_tries_each_name_once(admin_client, monkeypatch):
    past.finished_event()
    past.copy(past.last_keys(), 9)
    tried = []
    monkeypatch.setattr(_functions, "re_search", lambda _, name: tried.append(name))
    assert admin_client.get("/admin/tournaments/entry/", {"q": "nobody"}).status_code == 200
    # Once for the count, and once for the page.
    assert len(tried) == 2 * (User.objects.count() + Event.objects.count())
