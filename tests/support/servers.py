"""Throwaway PostgreSQL and Redis servers for tests marked `services`."""

import tempfile
from pathlib import Path

import pytest

from config.local_services import MissingProgramError, Postgres, Redis


def _running(kind):
    with tempfile.TemporaryDirectory(prefix="cutcard-") as folder:
        try:
            server = kind(Path(folder))
        except MissingProgramError as error:
            pytest.skip(str(error))
        with server:
            yield server


@pytest.fixture(scope="module")
def postgres():
    yield from _running(Postgres)


@pytest.fixture(scope="module")
def redis():
    yield from _running(Redis)
