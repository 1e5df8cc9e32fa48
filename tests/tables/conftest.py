import pytest

from tests.support.people import make_user
from tests.support.tables import begin, make_table, seat_in_order


@pytest.fixture
def ada(db):
    return make_user("Ada")


@pytest.fixture
def ben(db):
    return make_user("Ben")


@pytest.fixture
def table(clock, monkeypatch, ada, ben):
    """Ada in seat 1 and Ben in seat 2, before the first hand."""
    seat_in_order(monkeypatch)
    return begin(make_table([ada, ben]))
