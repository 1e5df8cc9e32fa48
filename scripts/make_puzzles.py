"""Write the puzzles that Cutcard ships with, from tables that bots play among themselves.

    .venv/bin/python -m scripts.make_puzzles [PUZZLES_A_FORMAT]

The tables are seeded, so the same engine writes the same file.
"""

import json
import sys
from collections.abc import Iterator
from hashlib import sha256
from itertools import count, islice
from random import Random

from blackjack import engine, views
from blackjack.bots import choose_move
from blackjack.chips import halves
from blackjack.commands import StartHand
from blackjack.events import Event
from blackjack.formats import FORMATS
from blackjack.shoe import first_shoe
from blackjack.table.state import Table
from study.positions.advising import advise
from study.puzzles import SHIPPED, choosing

PUZZLES_A_FORMAT = 30
TRIES_A_TABLE = 3
MOST_SEATS = 4  # With more, a puzzle is a long sum.


def bot_game(name: str, dice: Random) -> Iterator[tuple[Table, list[Event]]]:
    rules = FORMATS[name].rules
    stacks = [halves(rules.chips)] * dice.randint(3, rules.table_size)
    shoe = first_shoe(sha256(dice.randbytes(8)).digest(), rules)
    table = engine.open_table(rules, stacks, shoe, button=dice.randint(1, len(stacks)))
    while not table.over:
        if turn := engine.decision(table):
            own = views.see_own(table, turn.seat)
            table, events = engine.apply(
                table, choose_move(rules, views.see_table(table), own, dice)
            )
        else:
            table, events = engine.apply(table, StartHand())
        yield table, events


def puzzles(name: str) -> Iterator[str]:
    """One from a table at most. Bets and plays take turns, while the tables offer both."""
    wants_a_bet = True
    for number in count():
        dice = Random(f"{name} {number}")
        found = choosing.candidates(name, bot_game(name, dice))
        small = [one for one in found if len(one.spots) <= MOST_SEATS]
        dice.shuffle(small)
        small.sort(key=lambda one: bool(one.dealer) == wants_a_bet)
        for position in small[:TRIES_A_TABLE]:
            advice = advise(position.as_json())
            # A reason that only states the chances teaches little.
            if choosing.is_clear(position, advice) and "%" not in advice["reason"]:
                wants_a_bet = bool(position.dealer)
                line = {"position": position.as_json(), "advice": advice}
                yield json.dumps(line, separators=(",", ":"))
                break


def main() -> None:
    each = int(sys.argv[1]) if sys.argv[1:] else PUZZLES_A_FORMAT
    in_turn = islice(zip(*map(puzzles, FORMATS), strict=True), each)
    SHIPPED.write_text("".join(f"{line}\n" for lines in in_turn for line in lines), "utf-8")


if __name__ == "__main__":
    main()
