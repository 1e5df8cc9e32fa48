"""How long an event's public pages take to serve, and how many queries each makes.

A series is staged in a throwaway database. Pages go through the whole Django stack, but no network.
"""

import argparse
import json
import os
import statistics
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import django

MOST_MILLISECONDS = 250  # for a page; downloads have no target


def _timed(page: str, path: str, runs: int) -> dict[str, Any]:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client, timings = Client(SERVER_NAME="localhost"), []
    connection.queries_log.clear()
    with CaptureQueriesContext(connection) as captured:
        response = client.get(path)
    if response.status_code != 200:
        raise SystemExit(f"{path} answered {response.status_code}")
    queries = len(captured)
    for _ in range(runs):
        started = time.process_time()
        client.get(path)
        timings.append(1000 * (time.process_time() - started))
    return {
        "page": page,
        "milliseconds": statistics.median(timings),
        "queries": queries,
        "kilobytes": len(response.content) / 1000,
        "download": "Content-Disposition" in response,
    }


def measure(entrants: int, runs: int) -> Iterator[dict[str, Any]]:
    from accounts.bots import bot_users
    from benchmarks import staging
    from config.sandbox import sandbox
    from core import clock, entropy

    with sandbox(), entropy.seeded(1), clock.manual(datetime(2030, 1, 1, tzinfo=UTC)) as moment:
        event = staging.open_event(bot_users(entrants), moment)
        root = event.get_absolute_url()
        while not event.has_begun:
            staging.step(event, moment)
        yield _timed("bracket, first round", f"{root}bracket/", runs)
        yield _timed("standings, first round", f"{root}standings/", runs)
        staging.step(event, moment)
        draw = f"{root}draws/{event.bracket.draws.earliest('pk').pk}/"
        yield _timed("draw, before it", draw, runs)
        staging.step(event, moment)
        moment.advance(2)
        yield _timed("draw, under way", draw, runs)
        yield _timed("big screen, with the draw", f"{root}screen/", runs)
        while not event.has_ended:
            staging.step(event, moment)
        yield _timed("bracket, finished", f"{root}bracket/", runs)
        yield _timed("bracket, with a search", f"{root}bracket/?q=Bot+{entrants}", runs)
        yield _timed("standings, finished", f"{root}standings/", runs)
        yield _timed("standings as CSV", f"{root}standings.csv", runs)
        yield _timed("first seating's proof", f"{root}rounds/1/proof.json", runs)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.spectating", description=__doc__)
    parser.add_argument("--entrants", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=9, help="per page")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if not 40 <= arguments.entrants <= 100_000 or arguments.runs < 1:
        parser.error("--entrants must be from 40 to 100,000, and --runs at least 1")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()  # Before this, nothing that has models can be imported.
    slowest = 0.0
    for result in measure(arguments.entrants, arguments.runs):
        line = "{page:28}{milliseconds:6.0f} ms{queries:4} queries{kilobytes:7.0f} kB"
        print(json.dumps(result) if arguments.json else line.format(**result), flush=True)
        slowest = max(slowest, 0 if result["download"] else result["milliseconds"])
    return int(slowest > MOST_MILLISECONDS)


if __name__ == "__main__":
    raise SystemExit(main())
