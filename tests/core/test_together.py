import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import OperationalError

from core import together
from core.serving import gate
from core.together import Together
from tests.support.waiting import PATIENCE_SECONDS, wait_for


class Doubler:
    """Its first piece of work lasts until the others are in line."""

    def __init__(self):
        self.together, self.calls, self.go = Together(self.work), [], threading.Event()

    def work(self, key, items):
        self.calls.append(list(items))
        assert self.go.wait(PATIENCE_SECONDS)
        for item in items:
            if isinstance(item, Exception):
                raise item
        return [2 * item for item in items]

    def run(self, items):
        with ThreadPoolExecutor(len(items)) as threads:
            asked = []
            for item in items:
                asked.append(threads.submit(self.together.run, 7, item))
                wait_for(lambda: self.calls and self.in_line() == len(asked), "a place in line")
            self.go.set()
        assert not self.together._lines
        return [one.exception() or one.result() for one in asked]

    def in_line(self):
        return len(self.together._lines[7])


def test_those_who_waited_are_served_at_once_and_in_order():
    doubler = Doubler()
    assert doubler.run([1, 2, 3, 4]) == [2, 4, 6, 8]
    assert doubler.calls == [[1], [2, 3, 4]]


def test_a_refusal_reaches_only_its_cause():
    doubler, refusal = Doubler(), ValueError("No")
    assert doubler.run([1, 2, refusal, 4]) == [2, 4, refusal, 8]
    assert sorted(map(len, doubler.calls)) == [1, 1, 1, 1, 3]


def test_one_alone_is_not_tried_twice():
    doubler, away = Doubler(), OperationalError()
    assert (doubler.run([away]), doubler.calls) == ([away], [[away]])


@pytest.mark.django_db
def test_a_callers_transaction_joins_no_line():
    shared = Together(lambda key, items: [dict(shared._lines)])
    assert shared.run(7, 1) == {}


def test_pages_that_are_queued_behind_the_first_join_it(monkeypatch):
    # Neither runs out, so only stepping aside can let a second page in.
    monkeypatch.setattr(gate, "HEAD_START_SECONDS", (PATIENCE_SECONDS,))
    monkeypatch.setattr(together, "GATHER_SECONDS", PATIENCE_SECONDS)
    (doubler := Doubler()).go.set()

    async def scene():
        pages = gate.Gate()
        try:
            work = [partial(doubler.together.run, 7, item) for item in (1, 2, 3)]
            async with asyncio.timeout(PATIENCE_SECONDS):
                return await asyncio.gather(*(pages.run(gate.PLAYERS, one) for one in work))
        finally:
            await pages.stop()

    with ThreadPoolExecutor() as loop_thread:
        assert loop_thread.submit(asyncio.run, scene()).result() == [2, 4, 6]
    assert doubler.calls == [[1, 2, 3]]
