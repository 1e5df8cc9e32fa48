"""Whether the database, the broker and the sweeps are working."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from django.conf import settings
from django.core import signing
from django.core.cache import cache
from django.db import OperationalError, connection
from redis import Redis

from config.storage import StorageProbe
from core import clock
from core.database import cannot_store

OK = "ok"
FULL = "nothing can be stored"
PATIENCE_SECONDS = 2
SWEEP_SILENCE_SECONDS = 15
SWEEPS = ("tables.tasks.sweep_tables", "tournaments.tasks.sweep_events")


def note_sweep(name: str) -> None:
    # Signed, so that a web process also finds out if its key is not the workers'.
    cache.set(f"swept:{name}", signing.dumps(clock.milliseconds(), salt=name), None)


def seconds_since_sweep(name: str) -> float:
    note = cache.get(f"swept:{name}")
    return (clock.milliseconds() - signing.loads(note, salt=name)) / 1000 if note else float("inf")


def _database() -> str:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM tables_node LIMIT 1")
    except OperationalError as error:
        if cannot_store(error):  # SQLite needs room even to read.
            return FULL
        raise
    finally:
        connection.close()
    return FULL if _storage.is_full(PATIENCE_SECONDS / 2) else OK


def _broker() -> str:
    if settings.REDIS_URL:  # Else it is a list in this process.
        with Redis.from_url(settings.REDIS_URL, **settings.CACHES["default"]["OPTIONS"]) as redis:
            redis.ping()
    return OK


def _sweep() -> str:
    try:
        silence = max(map(seconds_since_sweep, SWEEPS))
    except signing.BadSignature:
        return "the workers have another secret key"
    return OK if silence < SWEEP_SILENCE_SECONDS else "stopped"


_CHECKS: dict[str, Callable[[], str]] = {"database": _database, "broker": _broker, "sweep": _sweep}
_threads = ThreadPoolExecutor(len(_CHECKS), thread_name_prefix="health")
_storage = StorageProbe()
_latest: dict[str, Future[str]] = {}


def report() -> dict[str, str]:
    """Requests share a check that is under way, so a hung service ties up one thread at most."""
    for name, check in _CHECKS.items():
        if name not in _latest or _latest[name].done():
            _latest[name] = _threads.submit(check)
    checks = dict(_latest)
    wait(checks.values(), PATIENCE_SECONDS)
    return {
        name: check.result() if check.done() and not check.exception() else "unreachable"
        for name, check in checks.items()
    }
