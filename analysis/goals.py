"""What a table is played for, beyond what its view shows."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from blackjack.rules import MAX_SEATS
from blackjack.scripts.reading import MAX_STACK, ScriptError


class Goal(NamedTuple):
    score_to_beat: float | None = None
    prizes: tuple[float, ...] = ()  # by place


def read_goal(score_to_beat: float | None, prizes: Sequence[float] | None) -> Goal:
    if score_to_beat is not None and not _is_amount(score_to_beat):
        raise ScriptError("score_to_beat", f"must be a number of chips from 0 to {MAX_STACK:,}")
    if prizes is not None and not (
        isinstance(prizes, list | tuple) and all(map(_is_amount, prizes))
    ):
        raise ScriptError("prizes", f"must be a list of amounts from 0 to {MAX_STACK:,}")
    return Goal(score_to_beat, tuple(prizes or ())[:MAX_SEATS])


def _is_amount(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return 0 <= value <= MAX_STACK and math.isfinite(value)
