"""Reasons for a play that is simply better blackjack: how often it wins, or how much."""

from typing import NamedTuple

import numpy as np

from analysis.amounts import amount_of
from analysis.arrays import Array
from analysis.hand.boxes import Results, read_box
from analysis.hand.odds import dealer_finals, total_of
from analysis.hand.solver import Solver
from analysis.reasons.wording import chips_text, doing
from analysis.stages import Stage
from blackjack.cards import VALUE

# A smaller difference, in odds or in bets, explains nothing.
TELLING = 0.03


class Prospect(NamedTuple):
    """Of a move, if the rest of the hand is played for the most chips."""

    chips: float
    wins: float
    loses: float


def cause(stage: Stage, best: str, played: str) -> str | None:
    assert stage.turn is not None
    if stage.phase not in ("playing", "preview") or stage.up_card is None:
        return None
    box, up = read_box(stage.limits, stage.players[stage.turn]), VALUE[stage.up_card]
    finals = dealer_finals(stage.rules.hit_soft_17)[up - 1]

    def judge(found: Results, spent: bool) -> Array:
        nets = found.nets
        return (finals @ found.odds @ np.array([nets, nets > 0, nets < 0]).T)[:, None]

    # Only the holding in play is spoken of, and only a move that names a Power Chip spends one.
    alone = box._replace(finished=(), waiting=(), banked=0)
    doubles = [amount for move in (best, played) if (amount := amount_of(move))]
    moves = Solver(stage.limits, alone, judge, doubles).moves()
    moves |= Solver(stage.limits, alone._replace(power_chips=0), judge, doubles).moves()
    better, worse = (Prospect(*moves[move][0]) for move in (best, played))
    # A play that wins fewer chips than some third one was not chosen for its chips.
    others = max(worth[0, 0] for move, worth in moves.items() if _is_plain(move))
    if not others - TELLING * box.bet <= better.chips >= worse.chips + TELLING * box.bet:
        return None
    lead = f"With {_holding(box.cards, box.preview)} against {_up_card(up)}, {doing(best)}"
    if better.wins - worse.wins >= TELLING and "surrender" not in (best, played):
        return f"{lead} wins {better.wins:.0%} of the time, and {doing(played)} {worse.wins:.0%}."
    if stage.deciding:  # An average number of chips decides nothing.
        return None
    return f"{lead} {_result(better)} on average, and {doing(played)} {_result(worse)}."


def _is_plain(move: str) -> bool:
    return not {"swap", "power"} & set(move.split())


def _holding(cards: tuple[int, ...], preview: int | None) -> str:
    total = total_of((*cards, preview) if preview else cards)
    return f"{'soft ' * total.soft}{total.points}" if total.points <= 21 else "a bust"


def _up_card(value: int) -> str:
    return {1: "an ace", 8: "an 8"}.get(value, f"a {value}")


def _result(prospect: Prospect) -> str:
    return f"{'loses' if prospect.chips < 0 else 'wins'} {chips_text(round(abs(prospect.chips)))}"
