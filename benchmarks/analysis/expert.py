"""How often one expert wins a table of ordinary bots, and how long its moves take."""

import math
import time
from collections.abc import Iterator
from random import Random
from typing import Any

from analysis import api
from benchmarks.analysis.playing import opened, play
from blackjack.commands import Move, parse_move
from blackjack.formats import default_rules
from blackjack.rules import Rules
from blackjack.view_types import OwnView, TableView


def measure(name: str, tables: int, seed: int) -> Iterator[dict[str, Any]]:
    rules, dice, wins = default_rules(name), Random(seed), 0
    settings, seconds = rules.as_json(), []

    def expert(rules: Rules, view: TableView, own: OwnView, dice: Random) -> Move:
        started = time.process_time()
        move = api.expert_move(settings, view, own, seed=dice.getrandbits(32))
        seconds.append(time.process_time() - started)
        return parse_move(own["seat"], move)

    for number in range(tables):
        seat = number % rules.table_size + 1
        for _, table in play(opened(rules, dice), dice, {seat: expert}):
            if table.places:
                wins += table.places[seat - 1] == 1
            elif table.main.players[seat - 1].out and len(table.main.remaining) > 1:
                break
    share = wins / tables
    error = math.sqrt(share * (1 - share) / tables)
    yield {
        "format": name,
        "tables": tables,
        "wins": share,
        "standard_error": error,
        "times_an_equal_share": share * rules.table_size,
        "its_standard_error": error * rules.table_size,
        "p99_seconds": sorted(seconds)[len(seconds) * 99 // 100],
        "longest_seconds": max(seconds),
    }
