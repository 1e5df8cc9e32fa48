import threading
from functools import partial

import pytest
from django.db import IntegrityError, connection
from django.db.models import QuerySet
from django.db.transaction import Atomic

from core.together import Together
from tests.support.races import at_once, meeting_after
from wallet import bulk_ledger, ledger


class LedgerAtomic(Atomic):
    __enter__, __exit__ = Atomic.__enter__, Atomic.__exit__


class Race:
    """Lets every party make its check before any acts on it, unless a lock keeps them apart."""

    def __init__(self, patch, guarded):
        self.patch, self.guarded = patch, guarded
        self.turn, self.own = threading.Lock(), threading.local()
        self.refused_by_the_database = 0

    def run(self, calls, *, checks):
        meet = meeting_after(lambda: None)
        with self.patch.context() as patch:
            # As if each came to another web process. In one, entries share a transaction.
            patch.setattr(Together, "_wait_or_lead", lambda *_: None)
            for module, name in checks:
                patch.setattr(module, name, partial(self._check, getattr(module, name), meet))
            if not self.guarded:
                # No row locks, and no transaction beyond the one that stores a payment whole.
                patch.setattr(QuerySet, "select_for_update", lambda rows, **_: rows)
                patch.setattr(Atomic, "__enter__", lambda _: None)
                patch.setattr(Atomic, "__exit__", lambda *_: None)
                for module in (ledger, bulk_ledger):
                    patch.setattr(
                        module, "atomic", lambda savepoint=True: LedgerAtomic(None, True, False)
                    )
            at_once(*(partial(self._call, call) for call in calls))

    def _check(self, check, meet, *args, **kwargs):
        result = check(*args, **kwargs)
        if not self.own.met:
            self.own.met = True
            meet()
            if not self.guarded:
                self.turn.acquire()  # They then act in turn, so that the damage is repeatable.
        return result

    def _call(self, call):
        self.own.met = False
        try:
            call()
        except IntegrityError:
            if self.guarded:
                raise
            self.refused_by_the_database += 1
        finally:
            if self.own.met and not self.guarded:
                self.turn.release()


@pytest.fixture(params=[True, False], ids=["guarded", "control"])
def race(request, monkeypatch):
    # Twenty requests at once need more connections than one process's pool on PostgreSQL holds.
    pool = getattr(connection, "pool", None)
    if pool:
        sizes = (pool.min_size, pool.max_size)
        pool.resize(pool.min_size, 25)
    yield Race(monkeypatch, request.param)
    if pool:
        pool.resize(*sizes)
