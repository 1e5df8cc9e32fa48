from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from core.realtime import alarm


class Loop:
    def __init__(self):
        self.now, self.timers, self.made = 0, [], 0

    def time(self):
        return self.now

    def call_at(self, *timer):
        self.made += 1
        self.timers.append(timer)
        return SimpleNamespace(cancel=lambda: self.timers.remove(timer))

    def run_until(self, moment):
        while self.timers and self.timers[0][0] <= moment:
            self.now, callback, argument = self.timers.pop(0)
            callback(argument)
        self.now = moment


@pytest.mark.parametrize(
    ("waits", "rings_at", "timers"),
    [([15] * 10, 24, 2), ([15, 3], 4, 2), ([15, 20, 3, 5], 8, 3), ([15, None], None, 1)],
)
def test_an_alarm_rings_once_at_its_last_setting_with_few_timers(
    monkeypatch, waits, rings_at, timers
):
    loop, rung, one = Loop(), [], alarm.Alarm()
    monkeypatch.setattr(alarm, "asyncio", Mock(get_running_loop=lambda: loop))
    for second, wait in enumerate(waits):
        loop.run_until(second)
        if wait is None:
            one.cancel()
        else:
            one.set(wait, lambda: rung.append(loop.now))
    loop.run_until(100)
    assert (rung, loop.made) == ([rings_at] if rings_at else [], timers)
