"""Which positions are a duel that can be solved, and their answer."""

from collections.abc import Sequence

import numpy as np

from analysis.duel import betting, insuring, playing, reading
from analysis.stages import Effort, Estimate, Price, Stage


def solvable(stage: Stage) -> bool:
    """Two play the last hand for one place, and both make their own moves."""
    if not stage.is_last_hand or len(stage.players) != 2 or stage.score is not None:
        return False
    return not any(player.absent or player.late or player.leaving for player in stage.players)


def solve(stage: Stage, mover: int | None, effort: Effort, also: Sequence[float]) -> Estimate:
    if stage.phase == "betting":
        row, moves = _bets(stage, effort, also)
    else:
        row, moves = _plays(stage, mover, effort, also)
    moves = {move: min(max(chance, 0.0), 1.0) for move, chance in moves.items()}
    best = max(moves.values())
    places = np.array([[best, 1 - best], [1 - best, best]])[:: -1 if row else 1]
    first, second = (*stage.prizes, 0, 0)[:2]
    prices = {
        move: Price(chance, second + chance * (first - second), round(chance, 6), np.zeros(1))
        for move, chance in moves.items()
    }
    return Estimate(places, places[:, 0], 0.0, prices if mover is not None else {})


def _bets(stage: Stage, effort: Effort, also: Sequence[float]) -> tuple[int, dict[str, float]]:
    opener, answerer = stage.betting_order
    first, second = stage.players[opener].box, stage.players[answerer].box
    if first is None or first["bet"] == 0:
        return opener, betting.opening_bets(stage, effort, also)
    if second and second["bet"] != 0:  # A review asks how things stood just before the deal.
        mix = {first["bet"]: 1.0} if first["bet"] else betting.secret_mixes(stage)[0]
        if second["bet"] is None:
            return answerer, betting.answering_bets(stage, first["bet"], effort, ())
        chances = betting.settled(stage, [(bet, second["bet"]) for bet in mix])
        return opener, {"": float(chances @ list(mix.values()))}
    if first["secret"] and first["bet"]:
        return opener, {"": betting.after_secret_bets(stage, [first["bet"]])[0]}
    return answerer, betting.answering_bets(stage, first["bet"], effort, also)


def _plays(
    stage: Stage, mover: int | None, effort: Effort, also: Sequence[float]
) -> tuple[int, dict[str, float]]:
    assert stage.turn is not None
    duel, side = reading.read_duel(stage), stage.playing_order.index(stage.turn)
    known = mover is not None or len(duel.sides[side]) == 1
    if stage.phase == "insurance":
        moves = (
            insuring.moves(duel, side, effort, also) if known else {"": insuring.chance(duel, side)}
        )
    elif known:
        moves = playing.moves_in_play(duel, side, effort, also)[0]
    else:
        moves = {"": playing.chance_in_play(duel, side)}
    return stage.turn, moves
