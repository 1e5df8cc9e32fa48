"""A database that is full, or away."""

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection, connections
from django.db.backends.signals import connection_created
from django.test import Client

from config import health, storage
from tests.support.people import PASSWORD, make_user


@pytest.fixture
def visitor():
    return Client(raise_request_exception=False)


@pytest.fixture
def disk(transactional_db, clock, monkeypatch):
    """`disk(full=True)` stops SQLite's file growing, or makes PostgreSQL read-only."""
    monkeypatch.setattr(health, "_storage", storage.StorageProbe())
    monkeypatch.setattr(health, "PATIENCE_SECONDS", 60)
    is_full = False

    def limit(connection, **signal):
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                cursor.execute(f"PRAGMA max_page_count = {1 if is_full else 10**9}")
            else:
                cursor.execute(f"SET default_transaction_read_only = {is_full}")

    def set_full(full):
        nonlocal is_full
        is_full = full
        if full and connection.vendor == "sqlite":
            connection.cursor().execute("VACUUM")  # No free pages are left.
        limit(connections["default"])
        clock.advance(storage.PROBE_SECONDS)

    connection_created.connect(limit)
    yield set_full
    set_full(False)
    connection_created.disconnect(limit)
    if connection.vendor == "postgresql":
        connection.close()
        connection.close_pool()


def test_health_says_when_nothing_can_be_stored_and_when_it_can_again(disk, visitor):
    def database():
        return visitor.get("/healthz").json()["database"]

    assert database() == "ok"
    disk(full=True)
    assert database() == "nothing can be stored"
    disk(full=False)
    assert database() == "ok"
    assert not Session.objects.exists()


def test_health_writes_once_in_five_seconds_however_often_it_is_asked(
    disk, visitor, clock, monkeypatch
):
    probes = []
    monkeypatch.setattr(storage, "_take_room_and_give_it_back", lambda: probes.append(1))
    for _ in range(2 * storage.PROBE_SECONDS):
        visitor.get("/healthz")
        clock.advance(1)
    assert len(probes) == 2


def test_a_full_database_refuses_changes_clearly_and_still_shows_pages(disk, visitor):
    players = [Client(raise_request_exception=False) for _ in range(20)]
    for number, player in enumerate(players):
        player.force_login(make_user(f"Player {number}"))

    def until_refused(*request, **options):
        # The first few may fit into pages that are part empty.
        answers = (player.post(*request, **options) for player in players)
        return next(answer for answer in answers if answer.status_code >= 400)

    disk(full=True)
    api = until_refused("/api/v1/practice/", {"format": "series"}, content_type="application/json")
    assert (api.status_code, api["Retry-After"]) == (503, "10")
    assert "cannot store anything" in api.json()["detail"]
    page = until_refused("/practice/", {"format": "series"})
    assert page.status_code == 503
    assert "<p>The site cannot store anything" in page.text
    assert visitor.get("/").status_code == 200
    disk(full=False)
    assert players[-1].post("/practice/", {"format": "series"}).url.startswith("/tables/")


def test_a_session_that_cannot_be_saved_is_not_called_a_bad_request(db, visitor, monkeypatch):
    def save(session, force_update=False, **options):
        if force_update:
            raise OperationalError("gone")
        real(session, **options)

    real, user = Session.save, make_user()
    monkeypatch.setattr(SessionStore.get_model_class(), "save", save)
    page = visitor.post("/accounts/login/", {"login": user.email, "password": PASSWORD})
    assert page.status_code == 503
    assert "first look whether it was made" in page.text


def test_a_bug_is_still_a_500(db, visitor, monkeypatch):
    monkeypatch.setattr(health, "report", lambda: 1 / 0)
    page = visitor.get("/healthz")
    assert page.status_code == 500
    assert "The fault is ours" in page.text
