import pytest

from tournaments import tasks


@pytest.fixture
def letters(mailoutbox):
    def send():
        mailoutbox.clear()
        tasks.sweep_mail()
        return {(*one.to, one.subject): one.body for one in mailoutbox}

    return send
