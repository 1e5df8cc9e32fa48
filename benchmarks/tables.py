"""Signed-in WebSocket players in real games, with durable commits (docs/performance.md)."""

import argparse
import json
import os
import resource
import sys
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

import uvloop

from benchmarks.load import crowds, importing, lists, reviews, scenes, steps, stock
from benchmarks.load.scenes import Figures
from benchmarks.load.sites import SETUPS
from config.local_services import MissingProgramError

Scene = Callable[[], Coroutine[Any, Any, Figures]]
FORMER_NAMES = {"seating-cluster": "steps-cluster", "seating-embedded": "steps-embedded"}


def _scenes(*, quick: bool) -> dict[str, Scene]:
    seconds, part = (4, 5) if quick else (15, 1)
    tables = 50 if quick else 143
    return {
        **{setup: partial(scenes.saturation, setup, tables, seconds) for setup in SETUPS},
        "whole-event": partial(crowds.whole_event, "embedded", 7000 // part**2, 5000 // part**2),
        "whole-event-cluster": partial(
            crowds.whole_event, "cluster", 3500 // part**2, 2500 // part**2
        ),
        "strangers": partial(crowds.strangers, 700 // part, seconds),
        "protocol": partial(stock.protocol, tables, seconds),
        "steady-embedded": partial(scenes.steady, "embedded", 1000 // part, 2 * seconds),
        "steady-cluster": partial(scenes.steady, "cluster", 500 // part, 2 * seconds),
        "spectators": partial(scenes.spectators, "embedded", 2000 // part, 2 * seconds),
        "reviews": partial(reviews.reviews, "embedded", 300 // part**2, seconds, 30 // part),
        "reviews-cluster": partial(reviews.reviews, "cluster", 150 // part**2, seconds, 30 // part),
        "steps-cluster": partial(steps.steps, "cluster", 10_000 if quick else 100_000, 100 // part),
        "steps-embedded": partial(
            steps.steps, "embedded", 10_000 if quick else 100_000, 100 // part
        ),
        "entries": partial(scenes.entries, 1000 // part, through_pages=True),
        "entries-rush": partial(scenes.entries, 1000 // part, through_pages=True, connections=40),
        "entries-direct": partial(scenes.entries, 1000 // part, through_pages=False),
        "lists": partial(lists.lists, 10_000 // part**2),
        "import": partial(importing.importing, 1000 // part, 100 // part),
    }


def _summary(results: dict[str, Figures]) -> Figures:
    rates = {name: results[name]["moves_per_second"] for name in SETUPS if name in results}
    summary: Figures = {"moves_per_second": rates}
    for ours, other in (("cluster", "textbook"), ("embedded", "bare")):
        if ours in rates and rates.get(other):
            summary[f"{ours}_to_{other}"] = round(rates[ours] / rates[other], 2)
    return summary


def _line(name: str, figures: Figures) -> str:
    if all(isinstance(part, dict) for part in figures.values()):
        return "\n".join([name, *(_line(f"  {key}", part) for key, part in figures.items())])
    return f"{name:17} " + "  ".join(f"{key} {value}" for key, value in figures.items())


def main() -> int:
    names = list(_scenes(quick=False))
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tables", description=__doc__)
    parser.add_argument("scenes", nargs="*", help=f"`all`, or some of: {', '.join(names)}")
    parser.add_argument("--quick", action="store_true", help="smaller and shorter")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    chosen = names if arguments.scenes == ["all"] else arguments.scenes or SETUPS
    if unknown := [name for name in chosen if name not in (*names, *FORMER_NAMES)]:
        parser.error(f"{unknown[0]} is not one of: {', '.join(names)}")
    most_files = min(resource.getrlimit(resource.RLIMIT_NOFILE)[1], 2**16)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    load, results = os.getloadavg()[0], {}
    for name in chosen:
        try:
            results[name] = uvloop.run(
                _scenes(quick=arguments.quick)[FORMER_NAMES.get(name, name)]()
            )
        except MissingProgramError as error:
            parser.exit(2, f"{name}: {error}\n")
        print(_line(name, results[name]), file=sys.stderr if arguments.json else None, flush=True)
    machine = {"cores": os.cpu_count(), "load_before": round(load, 2)}
    summary = _summary(results) | machine
    print(json.dumps(summary | {"scenes": results}) if arguments.json else _line("in all", summary))
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
