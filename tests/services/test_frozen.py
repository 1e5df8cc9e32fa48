"""PostgreSQL stopped by SIGSTOP: its connections stay up, and nothing answers on them."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
from django.conf import settings
from django.db import OperationalError
from django.db.utils import ConnectionHandler
from environ import Env

from core.postgresql import base
from core.postgresql import watchdog as watching
from tests.services.test_pgbouncer import pgbouncer  # noqa: F401
from tests.support.waiting import wait_for

pytestmark = pytest.mark.services


@contextmanager
def frozen(postgres):
    stopped = [postgres.process.pid]
    os.kill(stopped[0], signal.SIGSTOP)  # First, so that it starts no more.
    try:
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                if int(stat.read_text().rpartition(")")[2].split()[1]) == stopped[0]:
                    os.kill(int(stat.parent.name), signal.SIGSTOP)
                    stopped.append(int(stat.parent.name))
        yield
    finally:
        for pid in reversed(stopped):
            os.kill(pid, signal.SIGCONT)


@pytest.mark.parametrize("through", ["postgres", "pgbouncer"])
def test_a_slow_statement_is_cut_off_only_when_the_server_is_frozen(
    request, postgres, through, monkeypatch, django_db_blocker
):
    url, watchdog = request.getfixturevalue(through).url, watching.Watchdog()
    monkeypatch.setattr(base, "watchdog", watchdog)
    monkeypatch.setattr(watching, "SLOW_SECONDS", 0)
    database = Env.db_url_config(url) | {"ENGINE": "core.postgresql"}
    database |= {"OPTIONS": {"pool": {"min_size": 1}}, "CONN_HEALTH_CHECKS": True}
    site = ConnectionHandler({"default": settings.DATABASES["default"], "own": database})
    address = {"conninfo": url, "connect_timeout": 2}

    def pay(amount):
        connection = site["own"]
        try:
            connection.set_autocommit(False)
            with connection.cursor() as cursor:
                cursor.execute("INSERT INTO paid VALUES (%s)", [amount])
                cursor.execute("SELECT pg_advisory_xact_lock(1)")
            connection.commit()
        finally:
            connection.close()

    def begin_to_pay(amount):
        other.execute("SELECT pg_advisory_xact_lock(1)")
        payment = thread.submit(pay, amount)
        waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
        wait_for(lambda: payment.done() or other.execute(waiting).fetchone(), "the payment to wait")
        return payment

    with (
        django_db_blocker.unblock(),
        ThreadPoolExecutor(1) as thread,
        psycopg.connect(url, prepare_threshold=None) as other,
    ):
        other.execute("CREATE TABLE paid (amount int)")
        other.commit()
        slow = begin_to_pay(1)
        watchdog.look(address | {"connect_timeout": 60})
        other.commit()
        slow.result(60)

        lost = begin_to_pay(20)
        with frozen(postgres), monkeypatch.context() as hurry:
            hurry.setattr(watching, "ANSWER_SECONDS", 0.1)
            watchdog.look(address)
            assert isinstance(lost.exception(60), OperationalError)
            assert "not answering" in str(thread.submit(pay, 300).exception(60))
        other.commit()
        watchdog.look(address | {"connect_timeout": 60})
        thread.submit(pay, 4000).result(60)
        assert other.execute("SELECT sum(amount) FROM paid").fetchone() == (4001,)
        site["own"].close_pool()
