import gc
import math
from datetime import UTC, datetime

import pytest
from django.core.cache import cache
from hypothesis import HealthCheck, settings

from core import clock as site_clock
from core import entropy
from venue import profile as venue_profile

pytest_plugins = [
    "tests.support.browser",
    "tests.support.jobs",
    "tests.support.selection",
    "tests.support.table_setting",
    "tests.support.servers",
    "tests.support.sockets",
]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The venue is read again only after a save, so that no count of statements depends on the time.
venue_profile.FRESH_SECONDS = math.inf
venue_profile.remember(venue_profile.Profile())


@pytest.fixture(autouse=True)
def _repeatable():
    cache.clear()
    venue_profile.remember(venue_profile.Profile())
    with entropy.seeded(1):
        yield
    venue_profile.remember(venue_profile.Profile())


@pytest.fixture
def clock():
    """Stops the site's clock; move it with `clock.advance(seconds)`."""
    with site_clock.manual(datetime(2030, 3, 1, 18, 0, tzinfo=UTC)) as manual:
        yield manual


def pytest_collection_finish():
    gc.freeze()  # Modules and tests stay to the end, so no collection need look at them again.
