"""Tune the betting policy by self-play, and store it.

Every player at every table gets slightly different habits, and all habits then move towards those
of the players who got through. They come to rest where no small change helps a lone player.
"""

import json

import numpy as np

from analysis.arrays import Array
from analysis.sampled.habits import FILE, Deciding, Habits, Racing
from analysis.sampled.rollouts import play_out
from analysis.sampled.tables import Tables
from analysis.stages import Player, Stage
from blackjack.formats import default_rules

ROUNDS, TABLES = 160, 4000
SPREAD, STEP = 0.12, 0.03
# Format, seats and cut.
FIELDS = (
    ("cruise", 6, 1),
    ("cruise", 6, 2),
    ("cruise", 2, 1),
    ("elimination", 7, 1),
    ("elimination", 7, 3),
    ("series", 5, 1),
    ("series", 5, 2),
)


def opening(format_name: str, seats: int, cut: int) -> Stage:
    rules = default_rules(format_name)
    return Stage(
        rules,
        tuple(Player(seat, rules.chips, rules.power_chips) for seat in range(1, seats + 1)),
        hand=1,
        last_hand=rules.hands,
        button=0,
        cut=cut,
        elimination_hands=rules.elimination_hands,
        knockouts=rules.knockout_cards,
    )


def as_habits(numbers: Array) -> Habits:
    racing, last_hand, removal = np.split(numbers, np.cumsum([len(Racing()), len(Deciding())]))
    return Habits(Racing(*racing), Deciding(*last_hand), Deciding(*removal))


def slope(stage: Stage, numbers: Array, dice: np.random.Generator) -> Array:
    rows = range(len(stage.players))
    quirks = dice.standard_normal((len(numbers), len(rows), TABLES), np.float32)
    habits = as_habits(numbers[:, None, None] + SPREAD * quirks)
    ended = play_out(Tables.at(stage, TABLES, dice), dice, habits)
    successes = np.array([ended.successes(row) for row in rows], np.float32)
    return np.tensordot(quirks, successes - successes.mean(), 2) / successes.size


def main() -> None:
    dice, stages = np.random.default_rng(1), [opening(*field) for field in FIELDS]
    numbers = np.array([*Racing(), *Deciding(), *Deciding()], np.float32)
    history, size = [], np.zeros_like(numbers)
    for number in range(1, ROUNDS + 1):
        gains = np.sum([slope(stage, numbers, dice) for stage in stages], axis=0)
        size += (gains**2 - size) / min(number, 10)
        numbers = numbers + STEP * gains / np.sqrt(size)
        history.append(numbers)
    tuned = as_habits(np.mean(history[-ROUNDS // 4 :], axis=0))
    stored = {
        name: {field: round(float(value), 2) for field, value in part._asdict().items()}
        for name, part in tuned._asdict().items()
    }
    FILE.write_text(json.dumps(stored, indent=2) + "\n")


if __name__ == "__main__":
    main()
