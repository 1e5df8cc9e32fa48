"""Each step of a very large event, taken by a running site while other tables play."""

import asyncio
import subprocess
import time
from typing import NamedTuple

from benchmarks.load.players import Crowd
from benchmarks.load.scenes import Figures, playing
from benchmarks.load.sites import Site

JOBS = "benchmarks.load.steps_fill"
SAMPLE_SECONDS = 0.2


class Sample(NamedTuple):
    at: float
    worst_move: float  # of those answered since the sample before
    kilobytes: int


def _largest_process(ids: list[int]) -> int:
    command = ["ps", "-o", "rss=", "-p", ",".join(map(str, ids))]
    return max(map(int, subprocess.check_output(command).split()))


async def _watch(running: Site, crowd: Crowd, samples: list[Sample]) -> None:
    ids, tally = [one.pid for one in running.processes.running.values()], crowd.fresh_tally()
    while True:
        await asyncio.sleep(SAMPLE_SECONDS)
        kilobytes = await asyncio.to_thread(_largest_process, ids)
        latencies, tally = tally.latencies, crowd.fresh_tally()
        samples.append(Sample(time.time(), max(latencies, default=0), kilobytes))


async def steps(setup: str, entrants: int, tables: int) -> Figures:
    crowd, samples = Crowd(every=2), list[Sample]()
    async with playing(setup, crowd, tables, clock=120) as (running, _):
        watching = asyncio.create_task(_watch(running, crowd, samples))
        try:
            small, large = await running.ask("take_steps", entrants // 10, entrants, module=JOBS)
        finally:
            watching.cancel()
    figures = {}
    for name, step in large.items():
        during = [one for one in samples if step["from"] <= one.at <= step["until"]]
        if not any(one.worst_move for one in during):
            raise RuntimeError(f"No other table moved during the step {name}.")
        figures[name] = {
            "seconds": round(step["seconds"], 2),
            "seconds_for_a_tenth": round(small[name]["seconds"], 2),
            "ratio": round(step["seconds"] / small[name]["seconds"], 1),
            "peak_mb": max(one.kilobytes for one in during) // 1024,
            "worst_move_ms": round(1000 * max(one.worst_move for one in during)),
        }
    return figures
