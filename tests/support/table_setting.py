"""Tables for browser tests: known seats, known cards and clocks that do not run out."""

import pytest

from tests.support.browser import DESKTOP
from tests.support.people import make_user
from tests.support.table_page import await_turn
from tests.support.tables import make_table, seat_in_order, stack_shoes

LONG_CLOCKS = {"seconds": 600, "long_seconds": 600}


@pytest.fixture
def sit_down(visit, monkeypatch):
    """`table, ada, ben = sit_down(shoes)`: each player's page, once Ada is asked for a bet."""
    seat_in_order(monkeypatch)
    # Browsers send random values, which would make every run's shuffles different.
    monkeypatch.setattr("tables.opening.clean_value", lambda _: "")

    def open_table(*shoes, names=("Ada", "Ben"), viewport=DESKTOP, prepare=None, **settings):
        """`prepare` is given Ada's page before it goes to the table."""
        stack_shoes(monkeypatch, *shoes)
        users = [make_user(name) for name in names]
        table = make_table(users, **(LONG_CLOCKS | settings))
        pages = [visit("about:blank", user, viewport) for user in users]
        if prepare:
            prepare(pages[0])
        for page in pages:
            page.goto(table.get_absolute_url())
        await_turn(pages[0])
        return table, *pages

    return open_table
