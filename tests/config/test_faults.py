"""Processes that must not go on: they end, with a line that says why."""

import os
import socket
import sqlite3
import subprocess
import sys

import pytest
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import OperationalError

from config import celery_app, cli, data_folder
from config.settings import environment
from core import vital
from core.commands import BadInputError
from core.realtime import topics
from core.realtime.admission import Admission
from core.serving.gate import Gate
from tables.sockets.host import Host

PRELUDE = """
import asyncio, logging, threading, time
from core import vital
logging.basicConfig(format="%(message)s")
vital.exit_on_faults()
def handled(work, log=logging.exception):
    try:
        work()
    except Exception:
        log("Something failed")
"""
NO_ROOM = "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28))\n"


def run(source):
    command = [sys.executable, "-c", f"{PRELUDE}{source}\nprint('carried on')"]
    ended = subprocess.run(command, cwd=settings.BASE_DIR, capture_output=True, text=True)
    return ended.returncode, ended.stdout.strip(), ended.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        (NO_ROOM + "handled(lambda: bytearray(2**29))", "it ran out of memory"),
        (
            NO_ROOM
            + "threading.stack_size(2**29); handled(threading.Thread().start, logging.warning)",
            "it could not start a thread",
        ),
        (
            NO_ROOM + "import _thread; _thread.start_new_thread(bytes, (2**29,)); time.sleep(60)",
            "it ran out of memory",
        ),
        ("vital.start_thread('beat', lambda: None); time.sleep(60)", "its beat has ended"),
        (
            "threading.Thread(target=lambda: 1 / 0, name='collector').start(); time.sleep(60)",
            "its thread collector has ended",
        ),
    ],
)
def test_a_fault_ends_the_process_whoever_catches_it(source, fault):
    assert run(source) == (70, "", f"This process cannot serve, and exits: {fault}.")


def test_an_ordinary_error_does_not():
    assert run("handled(lambda: 1 / 0)")[:2] == (0, "carried on")


def test_a_stop_does_not_wait_for_work_that_hangs():
    hangs = "wire = threading.Thread(target=time.sleep, args=[600]); wire.start()"
    status, out, line = run(
        f"{hangs}; vital.GRACE_SECONDS = 0; vital.begin_stopping(); wire.join()"
    )
    assert (status, out) == (0, "")
    assert line.startswith("Stopping without the work")


@pytest.mark.parametrize(
    ("loop", "part"),
    [
        (Host._keep_beating, "heartbeat"),
        (topics.Hub._deliver, "message pump"),
        (Gate._keep_admitting, "page queue"),
        (Admission._keep_watch, "check of sign-ins"),
    ],
)
def test_the_death_of_a_loop_is_reported(caplog, loop, part):
    with pytest.raises(StopIteration):
        loop(None).send(None)  # With no object and no event loop, it fails at once.
    assert [record.dead_part for record in caplog.records] == [part]


def test_a_task_that_runs_out_of_memory_is_reported(transactional_db, monkeypatch, caplog):
    def sweep():
        raise MemoryError

    monkeypatch.setattr("tables.sweep.sweep", sweep)
    celery_app.loader.import_default_modules()
    celery_app.tasks["tables.tasks.sweep_tables"].work()
    assert list(map(vital._fault_in, caplog.records)) == ["it ran out of memory"]


def test_a_second_serve_is_refused_until_the_first_has_died(db, tmp_path, settings):
    settings.DATA_DIR = tmp_path
    holds = "from config.data_folder import *; lock = claim(Path(sys.argv[1])); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": settings.BASE_DIR}
    with subprocess.Popen([sys.executable, "-uc", holds, tmp_path], **pipes) as first:
        assert first.stdout.readline()
        with pytest.raises(BadInputError, match="another `serve` is using this folder"):
            call_command("serve")
        call_command("audit")
        first.kill()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings.PORT = taken.getsockname()[1]
        with pytest.raises(BadInputError, match="Choose another port"):  # So it got further.
            call_command("serve")


def test_a_folder_that_takes_no_file_is_named(tmp_path, monkeypatch):
    """Root may write anywhere, so the folder is missing rather than read-only."""
    monkeypatch.setattr(environment, "DATA_DIR", tmp_path / "gone")
    with pytest.raises(ImproperlyConfigured, match=r"CUTCARD_DATA_DIR: .*gone: No such"):
        environment.stored_secret("key")
    with pytest.raises(BadInputError, match=r"CUTCARD_DATA_DIR: .*gone: No such"):
        data_folder.claim(tmp_path / "gone")
    (tmp_path / "cutcard.sqlite3").touch()
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(BadInputError, match="sqlite3: it cannot be written"):
        data_folder.claim(tmp_path)


def test_a_command_that_cannot_store_says_so_in_one_line(monkeypatch, capsys):
    def command(arguments):
        try:
            sqlite3.connect(":memory:").executescript("PRAGMA query_only=1; CREATE TABLE t (a)")
        except sqlite3.Error as error:
            raise OperationalError(*error.args) from error

    monkeypatch.setattr(cli, "execute_from_command_line", command)
    with pytest.raises(SystemExit, match="2"):
        cli.main()
    (line,) = capsys.readouterr().err.splitlines()
    assert line.endswith("nothing can be stored there (attempt to write a readonly database)")
