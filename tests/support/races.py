"""Real concurrent requests: a thread and a database connection each. Needs `transactional_db`."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial, wraps

from django.db import connections
from django.test import Client

PATIENCE_SECONDS = 60


def at_once(*calls):
    """Start the calls together and return their results in order. An exception is raised here."""
    start = threading.Barrier(len(calls), timeout=PATIENCE_SECONDS)

    def run(call):
        try:
            connections["default"].ensure_connection()
            start.wait()
            return call()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


def posting(user, path, data=None, **options):
    """A call for `at_once` that sends a form from this user's own signed-in client."""
    client = Client()
    client.force_login(user)
    return partial(client.post, path, data or {}, **options)


def meeting_after(function, parties=2, seconds=1.0):
    """Wrap a read so that each thread waits after it until all have read: the worst timing.

    A lock that keeps the others from arriving makes the wait run out, and the threads go on.
    """
    meeting = threading.Barrier(parties)

    @wraps(function)
    def wrapper(*args, **kwargs):
        result = function(*args, **kwargs)
        with suppress(threading.BrokenBarrierError):
            meeting.wait(seconds)
        return result

    return wrapper
