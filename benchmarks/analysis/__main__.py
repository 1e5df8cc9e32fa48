import argparse
import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks import analysis
from benchmarks.analysis import calibration, duels, expert, sampled_bets, speed
from blackjack.formats import FORMATS

# Each with how many positions, repeats or tables it takes by default.
MEASURES: dict[str, tuple[Callable[[int, int], Iterator[dict[str, Any]]], int]] = {
    "duels": (duels.measure, 45),
    "sampled-bets": (sampled_bets.measure, 30),
    "speed": (speed.measure, 3),
    "calibration": (calibration.among_good_players, 3000),
    "calibration-bots": (calibration.among_ordinary_bots, 2100),
    **{f"expert-{name}": (partial(expert.measure, name), 800) for name in FORMATS},
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.analysis", description=analysis.__doc__)
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("--count", type=int, help="of positions, repeats or tables")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.count is not None and arguments.count < 1:
        parser.error("--count must be at least 1")
    measure, count = MEASURES[arguments.measure]
    for line in measure(arguments.count or count, arguments.seed):
        print(
            json.dumps({k: round(v, 5) if type(v) is float else v for k, v in line.items()}),
            flush=True,
        )
    print(json.dumps({"cpu_seconds": round(time.process_time())}))


main()
