"""Every table waits for a garbage collection, so a web process chooses when to make one."""

import gc
import itertools
import sys
import threading
import time
from typing import Any

from core.realtime import metrics

TURN_SECONDS = 0.25
# What a request holds during a middle collection stays until a full one, so those are fewer.
TURNS_BETWEEN_MIDDLE_ONES = 4
TURNS_BETWEEN_LOOKS = 240
# A full collection takes about 100 ms for this many blocks, which is some 2,000 sockets.
QUICK_BLOCKS = 600_000
# A process that is never that quiet still makes one, once it has grown this much since the last.
MOST_GROWTH_BLOCKS = 12_000_000


class Stopwatch:
    """It may be called inside any lock, so it takes none."""

    began = longest = 0.0

    def __call__(self, phase: str, details: dict[str, Any]) -> None:
        if phase == "start":
            self.began = time.perf_counter()
        else:
            self.longest = max(self.longest, time.perf_counter() - self.began)


def needs_full_collection(blocks: int, after_the_last: int) -> bool:
    """Both count what was made since the process started serving."""
    return blocks < QUICK_BLOCKS or blocks - after_the_last > MOST_GROWTH_BLOCKS


def start_collecting() -> None:
    gc.freeze()
    gc.set_threshold(10_000, 10, 10**9)
    threading.Thread(target=_collect, name="collector", daemon=True).start()


def _collect() -> None:
    """Python collects when objects outnumber those freed.

    In steady play they never do, so the young ones would pile up into one long pause.
    """
    gc.callbacks.append(stopwatch := Stopwatch())
    at_start, after_the_last = sys.getallocatedblocks(), 0
    for turn in itertools.count(1):
        time.sleep(TURN_SECONDS)
        looking = turn % TURNS_BETWEEN_LOOKS == 0
        if looking and needs_full_collection(sys.getallocatedblocks() - at_start, after_the_last):
            gc.collect()
            after_the_last = sys.getallocatedblocks() - at_start
        else:
            gc.collect(0 if turn % TURNS_BETWEEN_MIDDLE_ONES else 1)
        metrics.longest_collection_seconds.set(stopwatch.longest)
