"""How often one bot wins a table of flat minimum bettors, and how long its moves take.

The flat bettors play perfect basic strategy, so the difference comes from tournament play.
"""

import argparse
import json
import math
import statistics
import time
from decimal import Decimal
from random import Random
from typing import Any

from blackjack import engine
from blackjack.bots import choose_move
from blackjack.bots.strategy import basic_action
from blackjack.chips import halves
from blackjack.commands import Action, Move, StartHand
from blackjack.formats import FORMATS, default_rules
from blackjack.hand import checks
from blackjack.hand.state import Hand, Phase
from blackjack.rules import Rules
from blackjack.shoe import first_shoe
from blackjack.views import see_own, see_table


def flat_move(hand: Hand) -> Move:
    """Minimum bet, no insurance, basic strategy."""
    seat = hand.box.seat
    if hand.phase is Phase.BETTING:
        return Move(seat, Action.BET, Decimal(hand.rules.min_bet))
    if hand.phase is Phase.INSURANCE:
        return Move(seat, Action.DECLINE)
    cards = [dealt.card for dealt in hand.holding.cards]
    offered = checks.options(hand)
    action = basic_action(cards, hand.dealer[0], offered, hit_soft_17=hand.rules.hit_soft_17)
    return Move(seat, action)


def bot_wins(rules: Rules, seat: int, dice: Random, timings: list[float]) -> bool:
    stacks = [halves(rules.chips)] * rules.table_size
    table = engine.open_table(rules, stacks, first_shoe(dice.randbytes(32), rules))
    while table.places is None:
        hand = table.open_hand
        if hand is None:
            table, _ = engine.apply(table, StartHand())
        elif hand.box.seat != seat:
            table, _ = engine.apply(table, flat_move(hand))
        else:
            public, own = see_table(table), see_own(table, seat)
            started = time.perf_counter()
            move = choose_move(rules, public, own, dice)
            timings.append(time.perf_counter() - started)
            table, _ = engine.apply(table, move)
    return table.places[seat - 1] == 1


def measure(format_name: str, tables: int, seed: int) -> dict[str, Any]:
    rules, dice = default_rules(format_name), Random(seed)
    timings: list[float] = []
    seats = (number % rules.table_size + 1 for number in range(tables))
    share = sum(bot_wins(rules, seat, dice, timings) for seat in seats) / tables
    return {
        "format": format_name,
        "tables": tables,
        "wins": share,
        "standard_error": math.sqrt(share * (1 - share) / tables),
        "fair_share": 1 / rules.table_size,
        "median_microseconds": statistics.median(timings) * 1e6,
        "p99_microseconds": sorted(timings)[len(timings) * 99 // 100] * 1e6,
    }


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bots", description=__doc__)
    parser.add_argument("--tables", type=int, default=420, help="per format")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if arguments.tables < 1:
        parser.error("--tables must be at least 1")
    results = [measure(name, arguments.tables, arguments.seed) for name in FORMATS]
    for result in results:
        line = (
            "{format:12} wins {wins:.1%} ± {standard_error:.1%} of {tables} tables (fair share "
            "{fair_share:.1%}); a move takes {median_microseconds:.0f} µs, "
            "99% under {p99_microseconds:.0f} µs"
        )
        print(json.dumps(result) if arguments.json else line.format(**result))
    return int(any(r["wins"] - 2 * r["standard_error"] <= r["fair_share"] for r in results))


if __name__ == "__main__":
    raise SystemExit(main())
