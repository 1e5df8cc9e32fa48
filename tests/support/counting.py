"""How much work something takes, in units that do not depend on the machine."""

from contextlib import contextmanager

from django.db import connection
from django.test.utils import CaptureQueriesContext


def statements(call):
    """Their SQL, without savepoints."""
    with CaptureQueriesContext(connection) as made:
        call()
    return [one["sql"] for one in made if "SAVEPOINT" not in one["sql"]]


@contextmanager
def _at_each_step(count):
    connection.ensure_connection()
    connection.connection.set_progress_handler(count, 1)
    try:
        yield
    finally:
        connection.connection.set_progress_handler(None, 0)


def sqlite_steps(call):
    """The instructions that SQLite runs for it, which grow with each row that it looks at."""
    steps = []
    with _at_each_step(lambda: steps.append(1)):
        call()
    return len(steps)
