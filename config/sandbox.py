"""A throwaway site inside this process, which touches no real database, broker or money."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.utils import ConnectionHandler
from django.test import override_settings

from tournaments.running.simulation import tasks_run_at_once

_IN_MEMORY = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}


@contextmanager
def sandbox() -> Iterator[None]:
    real = connections[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = ConnectionHandler(_IN_MEMORY)[DEFAULT_DB_ALIAS]
    isolated = override_settings(
        CUTCARD_CURRENCY="PLAY",
        CUTCARD_PACE=0,
        CHANNEL_LAYERS={"default": {"BACKEND": "core.realtime.layer.LocalLayer"}},
        CACHES={"default": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}},
    )
    try:
        with isolated, tasks_run_at_once():
            call_command("migrate", verbosity=0, skip_checks=True)
            yield
    finally:
        connections[DEFAULT_DB_ALIAS] = real
