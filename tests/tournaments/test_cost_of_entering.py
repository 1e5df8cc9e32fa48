"""Entering and importing take a few statements, however many enter or have entered."""

from datetime import date
from functools import partial

import pytest

from accounts import standing, walk_ins
from accounts.models import User
from benchmarks import staging
from core.errors import NotAllowedError
from tests.support.counting import sqlite_steps, statements
from tests.support.events import audit_problems, funded_users, make_event, pool_balance
from tests.support.people import make_staff, make_user
from tournaments.entries import entering
from tournaments.events import terms
from tournaments.imports import importing
from tournaments.imports.reading import cells, understanding
from tournaments.models import Entry, Event, Letter
from wallet import ledger, spending

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]


def together(event, users):
    requests = [entering._Request(user, f"v{user.pk}", False, False) for user in users]
    return partial(entering._enter_all, event.pk, requests)


def importer(event, count, by):
    lines = (f"Guest {n},guest{n}@example.com,{1950 + n % 50}-04-23" for n in range(count))
    grid = cells.read("\n".join(["Name,Email,Born", *lines]).encode())
    listed = understanding.understand(grid, date(2030, 3, 1)).people
    return partial(importing.enter_all, event.pk, listed, {}, by=by)


def test_an_entry_through_its_page_takes_24_statements(client):
    event, (first, user) = make_event(), funded_users(2)
    entering.enter(event.pk, first)
    client.force_login(user)
    made = statements(partial(client.post, f"/events/{event.slug}/enter/"))
    assert entering.find(event, user).status == "entered"
    assert len(made) == 24


def test_eight_entries_together_take_as_many_statements_as_one():
    event, (first, one, *eight) = make_event(), funded_users(10)
    entering.enter(event.pk, first)
    assert len(statements(together(event, [one]))) == len(statements(together(event, eight)))
    stored = event.entries.order_by("position").values_list("user", "entrant__value")
    assert list(stored[2:]) == [(user.pk, f"v{user.pk}") for user in eight]
    assert [ledger.wallet_balance(user) for user in eight] == [989_00] * 8
    assert (pool_balance(event), Letter.objects.count(), audit_problems()) == (100_00, 10, [])


@pytest.mark.parametrize(
    ("fault", "told"),
    [("full", "full"), ("poor", "Not enough"), ("limit", "spending limit"), ("twice", "double")],
)
def test_entries_together_are_refused_whole(fault, told):
    event, users = make_event(capacity=2 if fault == "full" else 9), funded_users(3)
    if fault == "poor":
        entering.enter(make_event(buy_in=995_00, in_person=True).pk, users[1])
    elif fault == "limit":
        spending.set_limit(users[1], 5_00, 7)
    with pytest.raises(NotAllowedError, match=told):
        together(event, users + users[:1] * (fault == "twice"))()
    assert (event.entries.count(), pool_balance(event)) == (0, 0)


@pytest.mark.sqlite
def test_an_entry_reads_no_more_of_a_large_field():
    event, (first, early, late), staff = make_event(), funded_users(3), make_staff("Cass")
    entering.enter(event.pk, first)
    before = sqlite_steps(partial(entering.enter, event.pk, early))
    Event.objects.update(in_person=True)
    importer(event, 300, staff)()
    Event.objects.update(in_person=False)
    assert sqlite_steps(partial(entering.enter, event.pk, late)) < before + 50


def test_an_import_takes_as_many_statements_for_200_people_as_for_3():
    staff, counts = make_staff("Cass"), []
    importer(make_event(in_person=True), 1, staff)()
    for size in (3, 200):  # Some have an account by now, and some are new.
        event = make_event(in_person=True)
        counts.append([len(statements(importer(event, size, staff))) for _ in range(2)])
        assert (event.entries.count(), pool_balance(event)) == (size, size * 10_00)
    assert counts[0] == counts[1]
    assert audit_problems() == []


def test_those_who_left_are_imported_again_in_as_many_statements():
    staff, counts = make_staff("Cass"), []
    for size in (2, 12):
        event = make_event(in_person=True)
        importer(event, size, staff)()
        for entry in event.entries.all():
            entering.withdraw(event.pk, entry.user)
        counts.append(len(statements(importer(event, size, staff))))
        back = terms.attempts(event).filter(payment__reversal=None).exclude(payment=None)
        assert sorted(one.entry.position for one in back) == list(range(size + 1, 2 * size + 1))
    assert counts[0] == counts[1]
    assert audit_problems() == []


def test_an_import_loads_only_the_entries_that_it_names(monkeypatch):
    event, staff, loaded = make_event(in_person=True), make_staff("Cass"), []
    people = [walk_ins.Details(None, f"Other {n}", None) for n in range(50)]
    walk_ins.store(others := walk_ins.drafts(people))
    staging.put_in(event, others)
    importer(event, 2, staff)()
    from_db = Entry.from_db
    monkeypatch.setattr(Entry, "from_db", lambda *row: loaded.append(row) or from_db(*row))
    assert (importer(event, 5, staff)().added, len(loaded)) == (3, 2)


def test_an_imported_address_brings_its_earlier_owners_limit():
    earlier, staff = make_user("Earlier", email="guest1@example.com"), make_staff("Cass")
    spending.set_limit(earlier, 15_00, 7)
    standing.close(earlier)
    with pytest.raises(NotAllowedError, match="cannot be entered"):
        importer(make_event(in_person=True, buy_in=20_00), 3, staff)()
    assert not User.objects.filter(kind="walk_in").exists()
    importer(make_event(in_person=True), 3, staff)()
    assert spending.current_limit(User.objects.get(email="guest1@example.com")).amount == 15_00
