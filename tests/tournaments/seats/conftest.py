import pytest

from tests.support.desk import member
from tests.support.events import audit_problems


@pytest.fixture(autouse=True)
def _the_audit_agrees(db, clock, settings):
    yield
    assert audit_problems() == []


@pytest.fixture
def director(db):
    return member("Director")
