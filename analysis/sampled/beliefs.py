"""What a viewer should think of the bets and cards that they cannot see."""

import numpy as np

from analysis.arrays import Array
from analysis.hand.boxes import Box, Guesses, read_box
from analysis.hand.odds import DRAWS, total_of
from analysis.sampled import policy
from analysis.sampled.tables import Tables
from analysis.stages import Stage
from blackjack.bots.strategy import basic_action
from blackjack.cards import RANKS, VALUE
from blackjack.view_types import HoldingView

# How often a player does what basic strategy would not.
SURPRISE = 0.08


def placed_bets(tables: Tables, dice: np.random.Generator) -> policy.Bets:
    """Those on the felt. A hidden one is the policy's half of the time, else the most, or any."""
    stage, count = tables.stage, tables.chips.shape[1]
    bets = policy.Bets(np.zeros_like(tables.chips), np.zeros(tables.chips.shape, bool))
    for row in stage.betting_order:
        player, offer = stage.players[row], stage.bet_offer(row)
        if player.box is None:
            continue
        if player.box["bet"] is not None:
            bets.amounts[row] = player.box["bet"] or player.absent * offer.least
        else:
            holdings = player.box["hands"]
            doubles = sum(holding["doubled"] for holding in holdings)
            if stage.rules.double_for_less:
                affordable = (player.chips - doubles * offer.least) / max(len(holdings), 1)
            else:
                affordable = player.chips / max(len(holdings) + doubles, 1)
            most = max(min(offer.most, affordable - affordable % offer.step), offer.least)
            any_amount = offer.least + offer.step * dice.integers(
                offer._replace(most=most).size, size=count
            )
            kind = dice.integers(4, size=count)
            usual = policy.bet(tables, dice.random(tables.chips.shape), bets).amounts[row]
            bets.amounts[row] = np.where(
                kind < 2, usual, np.where(kind == 2, most, any_amount)
            ).clip(offer.least, most)
        bets.hidden[row] = player.box["secret"]
    return bets


def possible_boxes(stage: Stage, row: int) -> Guesses:
    """Each with its odds. A Secret Bet is taken as the minimum, to be scaled afterwards."""
    player, limits = stage.players[row], stage.limits
    view = player.box
    assert view is not None
    assert stage.up_card
    first = view["hands"][0]
    holes = [(0, 1.0)]
    if view["hole"] is not None and first["cards"][view["hole"]] is None:
        holes = [(hole, odds * _likelihood(stage, first, hole)) for hole, odds in DRAWS]
    boxes = [(odds, read_box(limits, player, hole)) for hole, odds in holes if odds]
    undisclosed = view["bet"] is None and first["ending"] and len(view["hands"]) == 1
    if undisclosed and limits.surrender and len(first["cards"]) == 2:
        boxes = [each for odds, box in boxes for each in _stood_or_surrendered(stage, odds, box)]
    whole = sum(odds for odds, _ in boxes)
    return [(odds / whole, box) for odds, box in boxes]


def _likelihood(stage: Stage, holding: HoldingView, hole: int) -> float:
    """Of what the player did, and of the card's staying hidden (X4), if this is the hole card."""
    cards = [card or f"{RANKS[hole - 1]}S" for card in holding["cards"]]
    if total_of([VALUE[card] for card in cards]).points >= 21:
        return 0
    if holding["doubled"]:
        done = [(2, "double")]
    else:
        done = [(held, "hit") for held in range(2, len(cards))]
        done += [(len(cards), "stand")] * (holding["ending"] in ("stood", "done"))
    likelihood = 1.0
    for held, move in done:
        usual = basic_action(
            cards[:held], stage.up_card or "", {move}, hit_soft_17=stage.rules.hit_soft_17
        )
        likelihood *= 1 if usual == move else SURPRISE
    return likelihood


def _stood_or_surrendered(stage: Stage, odds: float, box: Box) -> Guesses:
    total = total_of(box.finished[0].cards) if box.finished else None
    if total is None or total.points == 21:
        return [(odds, box)]
    weak = total.points < 12 or (
        total.points < 17 and VALUE[stage.up_card or ""] not in range(2, 7)
    )
    surrendered = 0.8 if weak else SURPRISE
    given_up = box._replace(finished=(), banked=-box.bet / 2)
    return [(odds * (1 - surrendered), box), (odds * surrendered, given_up)]


def draw(odds: Array, finals: Array, luck: Array) -> Array:
    """For each table, an index into the last axis of `odds`, which is [final, result]."""
    edges = np.cumsum(odds, axis=1)
    edges = edges / edges[:, -1:] + np.arange(len(odds))[:, None]
    found = np.searchsorted(edges.ravel(), finals + luck * (1 - 1e-9), side="right")
    return found - finals * odds.shape[1]
