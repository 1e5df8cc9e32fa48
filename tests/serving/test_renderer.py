"""A crowd's pages come from a second process, and from threads again if it dies."""

import json
import os
import signal
import sys

import pytest
from django.conf import settings
from django.db import connection

from core.serving import renderer
from tables.models import Seat
from tests.support.events import enter_all, funded_users, make_event
from tests.support.people import make_user
from tests.support.waiting import wait_for
from tournaments.running.orders import giving

pytestmark = pytest.mark.slow

START = """
import json, os, sys
from django.conf import settings
settings.DATABASES["default"]["NAME"] = json.loads(sys.argv[1])
open(sys.argv[2], "w").write(str(os.getpid()))
from config.renderer import main
main()
"""


@pytest.fixture
def process_id(site, get, rendered, monkeypatch, tmp_path):
    """Of the second process, once it is serving."""
    database, note = json.dumps(str(connection.settings_dict["NAME"])), tmp_path / "id"
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "config.settings")
    monkeypatch.setenv("CUTCARD_SECRET_KEY", settings.SECRET_KEY)
    monkeypatch.setattr(renderer, "command", [sys.executable, "-c", START, database, str(note)])

    def is_rendered_elsewhere():
        rendered.clear()
        return get("/tables/none/").status_code == 404 and not rendered

    wait_for(is_rendered_elsewhere, "the second process")
    return int(note.read_text())


@pytest.fixture(autouse=True)
def _any_page_is_a_crowd(monkeypatch):
    monkeypatch.setattr(renderer, "PAGES_AT_ONCE", 1)
    monkeypatch.setattr(renderer, "PAGES_PER_SECOND", 0)


def test_it_renders_what_only_reads_and_threads_take_over_if_it_dies(
    process_id, get, watch, rendered
):
    event, users = make_event(format="elimination", private=True), funded_users(8)
    enter_all(event, users)
    path = event.get_absolute_url()
    watcher = watch(path, users[0])
    watcher.sees("8 entered")
    assert "You’re in" in get(path, users[1]).text
    assert get(path).status_code == 404
    giving.give("start", event.pk, make_user("Dee", is_superuser=True), {"reason": "All here"})
    table = watcher.next("go")["to"]
    assert table == Seat.objects.get(user=users[0]).table.get_absolute_url()
    page = get(table, users[0])
    assert '"seated": true' in page.text
    assert "csrftoken" in page.cookies
    assert get("/wallet/", users[0]).status_code == 200
    assert rendered == {"/wallet/": 1}

    os.kill(process_id, signal.SIGKILL)
    wait_for(lambda: get(table, users[0]).status_code == 200, "a page from a thread")
    assert rendered[table] == 1


def test_it_is_started_again_after_an_answer_that_cannot_be_read(
    site, get, monkeypatch, tmp_path, caplog
):
    starts = tmp_path / "starts"
    starts.touch()
    garble = "import os, sys; print(file=open(sys.argv[1], 'a')); os.write(1, b'\\0\\0\\0\\1?')"
    monkeypatch.setattr(renderer, "command", [sys.executable, "-Sc", garble, str(starts)])
    monkeypatch.setattr(renderer, "RETRY_SECONDS", 0)

    def has_started_twice():
        assert get("/tables/none/").status_code == 404
        return len(starts.read_text()) > 1

    wait_for(has_started_twice, "a second start")
    assert "was given up" in caplog.text


def test_threads_take_over_if_it_hangs(process_id, get, rendered, monkeypatch):
    monkeypatch.setattr(renderer, "HUNG_SECONDS", 0.2)
    os.kill(process_id, signal.SIGSTOP)
    assert get("/tables/none/").status_code == 503
    assert get("/tables/none/").status_code == 404
    assert rendered == {"/tables/none/": 1}
