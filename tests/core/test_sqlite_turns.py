from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.contrib.auth.models import Group
from django.db import IntegrityError, OperationalError, connection, transaction

from tests.support.waiting import wait_for

pytestmark = pytest.mark.sqlite


@pytest.fixture(autouse=True)
def no_groups(transactional_db):
    Group.objects.all().delete()


def elsewhere(threads, work):
    def run():
        try:
            return work()
        finally:
            connection.close()

    return threads.submit(run)


def add(name):
    Group.objects.create(name=name)


def test_writers_go_in_the_order_they_came_and_a_loop_goes_to_the_back():
    writers = [lambda: add("1"), transaction.atomic(lambda: add("2")), lambda: add("3")]
    with ThreadPoolExecutor(3) as threads:
        with transaction.atomic():
            add("first batch")
            for length, writer in enumerate(writers, 2):
                elsewhere(threads, writer)
                wait_for(lambda n=length: len(connection.turns) == n, "a writer to join the line")
        with transaction.atomic():
            add("second batch")
    names = Group.objects.order_by("pk").values_list("name", flat=True)
    assert list(names) == ["first batch", "1", "2", "3", "second batch"]


def test_a_reader_does_not_wait():
    with ThreadPoolExecutor(1) as threads, transaction.atomic():
        add("uncommitted")
        assert elsewhere(threads, Group.objects.count).result() == 0


def test_a_writer_gives_up_after_the_timeout_and_leaves_the_line(monkeypatch):
    with ThreadPoolExecutor(1) as threads, transaction.atomic():
        monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0)
        with pytest.raises(OperationalError, match="database is locked"):
            elsewhere(threads, lambda: add("late")).result()
        assert len(connection.turns) == 1


def forget_a_cursor():
    connection.cursor().execute("DELETE FROM auth_group RETURNING id")


@pytest.mark.parametrize(
    "write",
    [
        lambda: add("taken"),
        transaction.atomic(lambda: add("taken")),
        transaction.atomic(lambda: connection.close()),
        lambda: Group.objects.update(name="renamed"),
        forget_a_cursor,
    ],
)
def test_the_turn_is_given_back_however_a_write_ends(write):
    add("taken")
    with suppress(IntegrityError):
        write()
    assert len(connection.turns) == 0
