import pytest

from tests.support.events import audit_problems


@pytest.fixture(autouse=True)
def _the_audit_agrees(db, clock):
    yield
    assert audit_problems() == []
