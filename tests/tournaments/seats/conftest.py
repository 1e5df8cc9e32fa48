import pytest

from tests.support.desk import member
from tests.support.events import audit_problems
from tournaments import tasks


@pytest.fixture(autouse=True)
def _the_audit_agrees(db, clock, settings):
    yield
    assert audit_problems() == []


@pytest.fixture
def director(db):
    return member("Director")


@pytest.fixture
def letters(mailoutbox):
    def send():
        mailoutbox.clear()
        tasks.sweep_mail()
        return {(*one.to, one.subject): one.body for one in mailoutbox}

    return send
