"""The expert bot. It searches when much is at stake, and otherwise follows the tuned policy."""

from random import Random

import numpy as np

from analysis.amounts import kind_of, written
from analysis.estimating import estimate
from analysis.positions import Position
from analysis.sampled import beliefs, policy
from analysis.sampled.tables import Tables
from analysis.stages import Effort, Stage, read_stage
from blackjack.bots import choose_move
from blackjack.bots.race import good_score

QUICK = Effort(tables=200, lessons=2500, deals=3000, all_amounts=10, grid=8, solves_bets=False)
SEARCHED_HANDS = 3
# Before the last hand, a Secret Bet is spent only to gain this much.
SECRET_WORTH = 0.02
AS_GOOD = 0.005
# With no more chance than this of the smallest cut, the expert plays for the next.
FORLORN = 0.01


def choose(position: Position, seed: int) -> str:
    view, own = position.view, position.own
    assert own is not None
    if not view["cuts"] and position.goal.score_to_beat is None:
        goal = position.goal._replace(score_to_beat=good_score(position.rules).chips)
        position = position._replace(goal=goal)
    stage = read_stage(position)
    assert stage.turn is not None
    if len(own["options"]) == 1 and "bet" not in own["options"]:
        return next(iter(own["options"]))
    if _worth_a_search(stage, stage.turn):
        return _searched(position, stage, seed)
    return habitual_move(position, seed)


def _dice(stage: Stage, seed: int) -> np.random.Generator:
    """One seed for a whole table must not mean the same whim in every hand."""
    return np.random.default_rng([abs(seed), stage.hand, stage.turn or 0])


def habitual_move(position: Position, seed: int) -> str:
    """The tuned policy's bet, or the ordinary bots' play."""
    assert position.own is not None
    if "bet" not in position.own["options"]:
        return choose_move(position.rules, position.view, position.own, Random(seed)).text
    stage = read_stage(position)
    assert stage.turn is not None
    dice = _dice(stage, seed)
    tables = Tables.at(stage, 1, dice)
    bets = policy.bet(tables, dice.random(tables.chips.shape), beliefs.placed_bets(tables, dice))
    offer = stage.bet_offer(stage.turn)
    amount = float(bets.amounts[stage.turn, 0])
    return f"bet {written(min(max(amount, offer.least), offer.most))}"


def _worth_a_search(stage: Stage, row: int) -> bool:
    player = stage.players[row]
    if stage.deciding or stage.last_hand - stage.hand < SEARCHED_HANDS:
        return True
    bet = (player.box and player.box["bet"]) or 0
    return bet >= policy.BIG_BET * player.chips


def _searched(position: Position, stage: Stage, seed: int) -> str:
    moves = estimate(position, QUICK, seed).moves
    cuts = position.view["cuts"]
    another_cut = len(cuts) > 1 and len(stage.players) > cuts[1] and not position.view["tiebreak"]
    if another_cut and max(price.merit for price in moves.values()) < FORLORN:
        lower = position._replace(view={**position.view, "cuts": cuts[1:]})
        return _searched(lower, read_stage(lower), seed)
    # On the last hand there is nothing to keep a Secret Bet for.
    secrecy = 0.001 if stage.is_last_hand else -SECRET_WORTH
    merits = {
        move: price.merit + secrecy * (kind_of(move) == "bet secret")
        for move, price in moves.items()
    }
    best = max(merits, key=lambda move: merits[move])
    if kind_of(best) != "bet secret":
        return best
    # A Secret Bet that could be foreseen could be answered.
    hidden = [move for move in merits if kind_of(move) == "bet secret"]
    return str(_dice(stage, seed).choice([m for m in hidden if merits[m] > merits[best] - AS_GOOD]))
