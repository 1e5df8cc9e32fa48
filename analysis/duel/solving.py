"""Which positions are a duel that can be solved, and their answer."""

from collections.abc import Sequence

import numpy as np

from analysis.duel import betting, playing
from analysis.hand.boxes import read_box
from analysis.stages import Effort, Estimate, Price, Stage
from blackjack.cards import VALUE
from blackjack.view_types import BoxView


def solvable(stage: Stage) -> bool:
    """Two play the last hand for one place, and neither knows anything that the other does not."""
    if not stage.is_last_hand or len(stage.players) != 2 or stage.score is not None:
        return False
    if any(player.absent or player.late for player in stage.players):
        return False
    if stage.phase == "betting":
        return not any(player.power_chips for player in stage.players)
    boxes = [player.box for player in stage.players]
    return all(box and box["bet"] and (box["hole"] is None or _known(stage, box)) for box in boxes)


def _known(stage: Stage, box: BoxView) -> bool:
    """The viewer's own hole card is as good as face up, if the rival has no choice left."""
    mover = None if stage.turn is None else stage.players[stage.turn].box
    if box is not mover or mover is None or None in mover["hands"][0]["cards"]:
        return False
    return stage.turn == stage.playing_order[1] and stage.phase != "insurance"


def solve(stage: Stage, mover: int | None, effort: Effort, also: Sequence[float]) -> Estimate:
    if stage.phase == "betting":
        row, moves = _bets(stage, effort, also)
    else:
        row, moves = _plays(stage, effort, also)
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


def _plays(stage: Stage, effort: Effort, also: Sequence[float]) -> tuple[int, dict[str, float]]:
    assert stage.turn is not None
    assert stage.up_card
    first, second = players = [stage.players[row] for row in stage.playing_order]
    views = [player.box for player in players if player.box]
    duel = playing.Duel(
        stage.limits,
        VALUE[stage.up_card],
        first.chips - second.chips,
        (read_box(stage.limits, first), read_box(stage.limits, second)),
        (views[0]["hands"][0]["blackjack"], views[1]["hands"][0]["blackjack"]),
    )
    side = stage.playing_order.index(stage.turn)
    price = playing.insurance_moves if stage.phase == "insurance" else playing.moves_in_play
    return stage.turn, price(duel, side, effort, also)
