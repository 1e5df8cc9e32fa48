import os
import subprocess
import sys

import psycopg
import pytest
from django.conf import settings

pytestmark = pytest.mark.services

ON_BOTH_DATABASES = ["tests/races", "tests/wallet/test_ledger.py"]


def test_the_races_and_the_ledger_hold_on_postgresql(postgres):
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        # Emptying the tables after each race would otherwise wait for the disk.
        connection.execute("ALTER SYSTEM SET fsync = off")
        connection.execute("SELECT pg_reload_conf()")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *ON_BOTH_DATABASES],
        env=os.environ
        | {"CUTCARD_TEST_DATABASE_URL": postgres.url, "PYTEST_ADDOPTS": "--reuse-db"},
        cwd=settings.BASE_DIR,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    # The test database was kept, as proof that the run did not fall back to SQLite.
    with psycopg.connect(postgres.url) as connection:
        names = [name for (name,) in connection.execute("SELECT datname FROM pg_database")]
    assert any(name.startswith("test_") for name in names)
