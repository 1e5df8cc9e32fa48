import argparse
import json
import time

from benchmarks import analysis
from benchmarks.analysis import calibration, duels, expert, speed

# Each with how many positions, repeats or tables it takes by default.
MEASURES = {
    "duels": (duels.measure, 45),
    "speed": (speed.measure, 3),
    "calibration": (calibration.among_good_players, 2100),
    "calibration-bots": (calibration.among_ordinary_bots, 2100),
    "expert": (expert.measure, 500),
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
