"""Which tests run, in what order, and what may not be left out."""

import os

import pytest
from django.db import connection

# Files with these marks start first, so that no worker ends on a long one while the others idle.
SLOWEST_FIRST = ("services", "browser", "slow")


def _uses_the_database(item):
    by_mark = item.get_closest_marker("django_db") or item.get_closest_marker("postgresql")
    return by_mark or {"db", "transactional_db", "django_db_setup"} & set(item.fixturenames)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    yield  # pytest-django first puts the tests of each file in the order that it needs.
    other_database = "sqlite" if connection.vendor == "postgresql" else "postgresql"
    left_out = [item for item in items if item.get_closest_marker(other_database)]
    if connection.vendor == "postgresql":  # They would only repeat the run on SQLite.
        left_out = [item for item in items if item in left_out or not _uses_the_database(item)]
    config.hook.pytest_deselected(items=left_out)
    unwanted = set(left_out)
    items[:] = [item for item in items if item not in unwanted]
    if hasattr(config, "workerinput"):
        marked = [
            {item.path for item in items if item.get_closest_marker(mark)} for mark in SLOWEST_FIRST
        ]
        items.sort(key=lambda item: [item.path not in files for files in marked])


def _fail_if_skipped(report):
    if report.skipped and os.environ.get("CI"):
        vars(report).pop("wasxfail", None)  # With this, pytest would not count the failure.
        report.outcome = "failed"
        report.longrepr = f"CI allows no skipped test: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))
