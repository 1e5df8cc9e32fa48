import shutil
import sqlite3
import subprocess
from contextlib import closing
from types import SimpleNamespace

import httpx
import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction

from accounts.models import User
from config import backups, dumping, tasks
from config.local_services import MissingProgramError, find_program
from tests.support.desk import room_event
from tests.support.events import admit
from tests.support.people import PASSWORD, make_user
from tests.support.races import at_once
from tests.support.site import running_site
from tournaments.running.locking import changing

PAGE, DAY = "/admin/backups/", 24 * 3600


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path, clock):
    settings.DATA_DIR, settings.CUTCARD_DAILY_BACKUPS = tmp_path, 3


@pytest.fixture
def quick(db, monkeypatch):
    """For the tests of keeping, to which the content is nothing."""
    for name in ("_copy_sqlite", "_dump_postgresql"):
        monkeypatch.setattr(dumping, name, lambda file: file.write_text("rows"))


@pytest.fixture
def root(client):
    client.force_login(user := make_user("Root", staff=True, is_superuser=True))
    return user


def names_once_restored(file):
    query = "SELECT name FROM accounts_user"
    if dumping.is_sqlite():
        with closing(sqlite3.connect(file)) as restored:
            assert restored.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            return restored.execute(query).fetchall()
    given = connection.get_connection_params()
    server = {name: given[name] for name in ("host", "port", "user", "password")}
    name = f"{given['dbname']}_restored"
    with psycopg.connect(dbname=given["dbname"], autocommit=True, **server) as own:
        own.execute(f"CREATE DATABASE {name}")
        try:
            address = psycopg.conninfo.make_conninfo(dbname=name, **server)
            restore = [
                find_program("pg_restore", "postgresql"),
                "--no-owner",
                f"--dbname={address}",
            ]
            subprocess.run([*restore, "--single-transaction", file], check=True)
            with psycopg.connect(address) as restored:
                return restored.execute(query).fetchall()
        finally:
            own.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_a_backup_that_is_downloaded_from_the_server_restores(
    transactional_db, client, root, tmp_path
):
    assert "The backup is made" in client.post(PAGE, follow=True).text
    backup = backups.latest()
    address = f"{PAGE}{backup.path.name}/"
    for guarded in (address, f"{address}file/"):
        assert client.get(guarded).url.startswith("/accounts/reauthenticate/")
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert client.get(address)["Refresh"] == f"0; url={address}file/"
    cookies = {"sessionid": client.session.session_key}
    with running_site() as site:
        answer = httpx.get(f"{site}{address}file/", cookies=cookies, trust_env=False)
    assert backup.path.name in answer.headers["Content-Disposition"]
    assert "no-store" in answer.headers["Cache-Control"]
    (file := tmp_path / "downloaded").write_bytes(answer.content)
    assert names_once_restored(file) == [("Root",)]
    assert backup.path.stat().st_mode & 0o777 == 0o600


def test_the_command_copies_what_is_committed_beside_an_open_write(transactional_db, tmp_path):
    make_user("Before")
    file = tmp_path / "copy"
    with transaction.atomic():
        User.objects.create(name="Meanwhile")
        at_once(lambda: call_command("backup", file))
    assert names_once_restored(file) == [("Before",)]
    for path, cause in ((file, "File exists"), (tmp_path / "no/folder", "No such file")):
        with pytest.raises(CommandError, match=cause):
            call_command("backup", path)


def test_one_is_made_a_day_and_each_kind_keeps_its_own_number(quick, clock):
    for _ in range(10):
        tasks.keep_daily_backup()
        backups.make(backups.MANUAL)
        clock.advance(DAY / 2)
    hours = {backups.DAILY: [], backups.MANUAL: []}
    for one in backups.kept():
        hours[one.kind].append((clock.now - one.made_at).total_seconds() / 3600)
    assert hours == {"daily": [24, 48, 72], "manual": [12, 24, 36, 48, 60]}


def test_a_wrong_clock_holds_up_no_backup_and_zero_turns_them_off(quick, clock, settings):
    backups.folder().mkdir()
    for day in (1, 2, 3):
        (backups.folder() / f"cutcard-2099010{day}-000000-daily.dump").touch()
    backups.keep_daily()
    assert backups.kept()[-1].made_at == clock.now
    settings.CUTCARD_DAILY_BACKUPS, before = 0, backups.kept()
    clock.advance(DAY)
    backups.keep_daily()
    assert backups.kept() == before


@pytest.mark.parametrize("when", ["beforehand", "midway"])
def test_a_full_disk_costs_no_earlier_backup_and_is_reported(
    quick, client, root, clock, settings, monkeypatch, caplog, when
):
    def run_out(file):
        for written in (file, file.with_name(f"{file.name}-journal")):
            written.write_text("half")
        raise OSError(28, "No space left on device")

    settings.CUTCARD_DAILY_BACKUPS = 1
    earlier = backups.make(backups.DAILY)
    clock.advance(DAY)
    with monkeypatch.context() as patch:
        if when == "beforehand":
            patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=backups.SPARE_BYTES))
        for name in ("_copy_sqlite", "_dump_postgresql"):
            patch.setattr(dumping, name, run_out)
        backups.keep_daily()
    cause = "200 MB free" if when == "beforehand" else "No space left"
    assert cause in caplog.text
    assert cause in client.get(PAGE).text
    assert list(backups.folder().glob("*cutcard*")) == [earlier.path]
    backups.keep_daily()
    assert (backups.latest().made_at, backups.last_failure()) == (clock.now, "")


def test_what_a_crash_left_is_no_backup_and_is_cleared(quick):
    backups.folder().mkdir()
    (left := backups.folder() / ".cutcard-x1.partial").write_text("half")
    assert (backups.latest(), backups.is_being_made()) == (None, False)
    backups.keep_daily()
    assert (len(backups.kept()), left.exists()) == (1, False)


def test_a_second_press_waits_for_the_first(db, client, root, monkeypatch):
    pages = []
    for name in ("_copy_sqlite", "_dump_postgresql"):
        monkeypatch.setattr(dumping, name, lambda _: pages.append(client.post(PAGE, follow=True)))
    client.post(PAGE)
    assert ("is being made" in pages[0].text, "Refresh" in pages[0]) == (True, True)
    assert len(backups.kept()) == 1


def test_without_pg_dump_the_page_and_the_command_name_the_remedy(db, client, root, monkeypatch):
    def missing(name, package):
        raise MissingProgramError(f"apt install {package}")

    monkeypatch.setattr(dumping, "is_sqlite", lambda: False)
    monkeypatch.setattr(dumping, "find_program", missing)
    assert "apt install postgresql-client" in client.post(PAGE, follow=True).text
    with pytest.raises(CommandError, match="apt install postgresql-client"):
        call_command("backup", backups.folder() / "copy")


def test_only_a_kept_backup_is_given_and_not_to_somebody_who_plays(quick, client, root):
    name = backups.make(backups.MANUAL).path.name
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    for other in ("lock", "..", "cutcard-20200101-000000-daily.sqlite3"):
        assert client.get(f"{PAGE}{other}/file/").url == PAGE
    event = room_event(make_user("Dee", staff=True), 0, start=False)
    with changing(event.pk) as event:
        admit(event, root, cashier=event.director)
    assert "holds the seeds of its cards" in client.get(PAGE).text
    assert client.get(f"{PAGE}{name}/file/").status_code == 403
