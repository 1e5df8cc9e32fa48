"""Real concurrent requests: a thread and a database connection each. Needs `transactional_db`."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial, wraps

from django.db import connection, connections
from django.test import Client

from tests.support.waiting import PATIENCE_SECONDS, wait_for

_this_thread = threading.local()


class Party:
    """How far one call of a race has come."""

    def __init__(self, race):
        self.race, self.meetings, self.has_ended = race, 0, False
        self.backend, self.statement = None, ""

    def run(self, start, call):
        _this_thread.party = self
        try:
            connection.ensure_connection()
            if connection.vendor == "postgresql":
                self.backend = connection.connection.info.backend_pid
            start.wait()
            with connection.execute_wrapper(self._note_statement):
                return call()
        finally:
            connections.close_all()
            self.has_ended = True

    def _note_statement(self, execute, sql, *arguments):
        self.statement = sql
        try:
            return execute(sql, *arguments)
        finally:
            self.statement = ""

    def meet(self):
        self.meetings += 1
        wait_for(self._nobody_else_can_come, "the other calls of the race")

    def _nobody_else_can_come(self):
        late = [one for one in self.race if one.meetings < self.meetings and not one.has_ended]
        return not late or (all(one.statement for one in late) and self._keeps_out(late))

    def _keeps_out(self, parties):
        """Whether they all wait for a lock, with one of ours at the head of the queue."""
        if connection.vendor == "sqlite":  # A transaction holds its one write lock throughout.
            return connection.in_atomic_block and all(one.needs_to_write() for one in parties)
        with connection.cursor() as cursor:
            backends = [one.backend for one in parties]
            cursor.execute("SELECT pg_blocking_pids(pid) FROM unnest(%s::int[]) pid", [backends])
            blockers = [row[0] for row in cursor.fetchall()]
        return all(blockers) and any(self.backend in some for some in blockers)

    def needs_to_write(self):
        return self.statement.startswith(("BEGIN", "INSERT", "UPDATE", "DELETE"))


def at_once(*calls):
    """Start the calls together and return their results in order. An exception is raised here."""
    start, race = threading.Barrier(len(calls), timeout=PATIENCE_SECONDS), []
    race += [Party(race) for _ in calls]
    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(lambda party, call: party.run(start, call), race, calls))


def posting(user, path, data=None, **options):
    """A call for `at_once` that sends a form from this user's own signed-in client."""
    client = Client()
    client.force_login(user)
    return partial(client.post, path, data or {}, **options)


def meeting_after(function):
    """Wrap a read so that each call of `at_once` waits after it for the others: the worst timing.

    Nobody waits for a call that has ended, or that their own database lock keeps from arriving.
    """

    @wraps(function)
    def wrapper(*args, **kwargs):
        result = function(*args, **kwargs)
        if party := getattr(_this_thread, "party", None):
            party.meet()
        return result

    return wrapper
