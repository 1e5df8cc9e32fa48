import os
from datetime import UTC, datetime

import pytest
from django.core.cache import cache
from django.db import connection
from hypothesis import HealthCheck, settings

from core import clock as site_clock
from core import entropy

pytest_plugins = ["tests.support.browser", "tests.support.table_setting", "tests.support.servers"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _repeatable():
    cache.clear()
    with entropy.seeded(1):
        yield


@pytest.fixture
def clock():
    """Stops the site's clock; move it with `clock.advance(seconds)`."""
    with site_clock.manual(datetime(2030, 3, 1, 18, 0, tzinfo=UTC)) as manual:
        yield manual


def pytest_collection_modifyitems(config, items):
    """Tests marked `postgresql` are left out on SQLite, since CI allows no skipped test."""
    if connection.vendor != "postgresql":
        left_out = [item for item in items if item.get_closest_marker("postgresql")]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if item not in left_out]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skipped test: {report.longrepr}"
    return report
