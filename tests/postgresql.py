"""`python -m tests.postgresql [pytest's arguments]`: tests on a throwaway PostgreSQL."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg

from config.local_services import MissingProgramError, Postgres

# Nothing here has to outlive a crash.
NOT_DURABLE = ["--fsync=off", "--synchronous_commit=off", "--full_page_writes=off"]
# It cannot see a test's uncommitted rows, and would tell the planner that their tables are empty.
NO_AUTOVACUUM = "--autovacuum=off"


def has_a_test_database(server):
    with psycopg.connect(server.url) as connection:
        names = connection.execute("SELECT datname FROM pg_database").fetchall()
    return any(name.startswith("test_") for (name,) in names)


def main(arguments):
    with tempfile.TemporaryDirectory(prefix="cutcard-") as folder:
        try:
            server = Postgres(Path(folder))
        except MissingProgramError as error:
            return str(error)
        server.command += [*NOT_DURABLE, NO_AUTOVACUUM]
        with server:
            # The databases are kept, as proof that the run did not fall back to SQLite.
            status = subprocess.call(
                [sys.executable, "-m", "pytest", "--reuse-db", *arguments],
                env=os.environ | {"CUTCARD_TEST_DATABASE_URL": server.url},
            )
            if status == 0 and not has_a_test_database(server):
                return "The tests passed, but none of them used PostgreSQL."
            return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
