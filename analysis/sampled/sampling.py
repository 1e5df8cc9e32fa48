"""Each row's chance, and the price of each move of the row whose turn it is."""

import math
from collections.abc import Sequence

import numpy as np

from analysis.amounts import Offer, amount_of, written
from analysis.arrays import Array
from analysis.hand.boxes import Box, net_against_blackjack
from analysis.hand.odds import FINALS
from analysis.hand.solver import (
    Foresight,
    Solver,
    averaging,
    double_offer,
    reachable_nets,
    traced,
    tracing,
)
from analysis.sampled import answering, beliefs, marks, scenes
from analysis.sampled.answering import Lines
from analysis.sampled.outlook import Outlook
from analysis.sampled.rollouts import play_out
from analysis.sampled.scenes import GROUPS, AfterTheDeal, BeforeTheDeal, Play, Scene
from analysis.sampled.tables import Tables
from analysis.stages import Effort, Estimate, Price, Stage

# A table on its last hand is cheap, so this many times more are played.
LAST_HAND_BOOST = 3
# Between moves with the same chance, prefer the one that wins more chips.
CHIPS_MATTER = 1e-5


def estimate(
    stage: Stage, mover: int | None, effort: Effort, also: Sequence[float], seed: int
) -> Estimate:
    dice = np.random.default_rng([abs(seed), seed < 0])
    count = effort.tables * (LAST_HAND_BOOST if stage.is_last_hand else 1)
    if stage.phase == "betting":
        if mover is None:
            moves: dict[str, Price] = {}
            lines = answering.likeliest(stage, effort)
        else:
            moves, lines = _bets(stage, mover, effort, also, dice)
        before = BeforeTheDeal(stage, count, dice)
        found = _played_out(before, before.after(lines), dice)
    else:
        plays, moves = scenes.plays_of_all(stage, dice), {}
        if mover is not None:
            moves, plays[mover] = _plays(stage, mover, plays, effort, also, dice)
        after = AfterTheDeal(stage, count, dice, plays)
        found = _played_out(after, after.after(), dice)
    return found if mover is None else _with_moves(stage, found, mover, moves)


def _played_out(scene: Scene, tables: Tables, dice: np.random.Generator) -> Estimate:
    ended, rows = play_out(tables, dice), range(len(tables.chips))
    successes = np.array([ended.successes(row) for row in rows])
    by_block = successes.reshape(len(rows), len(scene.odds), -1)
    variance = by_block.var(axis=2) @ scene.odds**2 / by_block.shape[2]
    # A sample in which nothing varied is still a sample.
    error = max(float(variance.max()) ** 0.5, 1 / len(scene.weights))
    places = np.array([ended.places(row, scene.weights) for row in rows])
    return Estimate(places, successes @ scene.weights, error, {})


def _with_moves(stage: Stage, found: Estimate, row: int, moves: dict[str, Price]) -> Estimate:
    """The fit compares moves well, but tables that were played out know their level better."""
    best = max(moves.values(), key=lambda price: price.merit)
    chance = float(found.chances[row])
    prize = float(
        sum(odds * prize for odds, prize in zip(found.places[row], stage.prizes, strict=False))
    )
    scale = chance / best.chance if best.chance > 1e-9 else 0
    scaled = {
        move: Price(
            chance if price is best else min(price.chance * scale, chance),
            price.prize * prize / best.prize if best.prize else prize,
            price.merit,
            price.noise * scale,
        )
        for move, price in moves.items()
    }
    # A move's chance is off by the error of the level, and by that of its gap to the best.
    error = max(
        float(np.linalg.norm(price.noise - best.noise * scale)) for price in scaled.values()
    )
    return found._replace(moves=scaled, error=math.hypot(found.error, error))


def _judged(scene: Scene, outlook: Outlook, tables: Tables) -> Array:
    """[block, column]: the chance, the prize and the noise, each times the block's odds."""
    chances, prizes, doubts = outlook.worth(tables)
    blocks = len(scene.odds)
    groups = chances.reshape(blocks, GROUPS, -1).mean(axis=2)
    chance = groups.mean(axis=1, keepdims=True)
    columns = [
        chance,
        prizes.reshape(blocks, -1).mean(axis=1, keepdims=True),
        (groups - chance) / (GROUPS * (GROUPS - 1)) ** 0.5,
        doubts.reshape(len(doubts), blocks, len(chances) // blocks).mean(axis=2).T,
    ]
    return np.hstack(columns) * scene.odds[:, None]


def _price(columns: Array, bonus: float) -> Price:
    return Price(float(columns[0]), float(columns[1]), float(columns[0]) + bonus, columns[2:])


def _bets(
    stage: Stage, row: int, effort: Effort, also: Sequence[float], dice: np.random.Generator
) -> tuple[dict[str, Price], Lines]:
    """The prices, and how the hand goes on after the best bet."""
    offer = stage.bet_offer(row)
    amounts = sorted({*marks.bets_to_try(stage, row, effort), *also})
    seen = answering.after_bets(stage, row, amounts)
    lessons = BeforeTheDeal(stage, 1 if stage.is_last_hand else _lessons(stage, effort), dice)
    outlook = Outlook(lessons.after(seen), row, dice)
    scene = BeforeTheDeal(stage, effort.deals * (2 if stage.deciding else 1), dice)

    def priced(lines: Lines, bonus: float) -> tuple[Price, Lines]:
        return _price(_judged(scene, outlook, scene.after(lines))[0], bonus), lines

    may_hide, found = stage.players[row].secret_bets > 0, {}
    guessed = may_hide and answering.is_answered(stage)
    unseen = answering.after_secret_bets(stage, row, seen) if guessed else []
    for line, amount in enumerate(amounts):
        move, thrift = f"bet {written(amount)}", -CHIPS_MATTER * amount / offer.most
        price, lines = found[move] = priced(seen.picked([line]), thrift)
        if may_hide:
            # Rivals who play well cannot gain by knowing less.
            ways = [(price._replace(merit=price.merit - CHIPS_MATTER), lines)]
            ways += [priced(unseen[line], thrift - CHIPS_MATTER)] if guessed else []
            found[f"{move} secret"] = max(ways, key=lambda way: way[0].merit)
    best = max(found.values(), key=lambda way: way[0].merit)
    return {move: price for move, (price, _) in found.items()}, best[1]


def _lessons(stage: Stage, effort: Effort) -> int:
    """Short tables are cheap, and their curve has more to it."""
    return effort.lessons * min(4, max(1, 12 // (stage.last_hand - stage.hand)))


def _plays(
    stage: Stage,
    row: int,
    plays: dict[int, Play],
    effort: Effort,
    also: Sequence[float],
    dice: np.random.Generator,
) -> tuple[dict[str, Price], Play]:
    """The prices, and how the hand ends after the best move."""
    box, limits = beliefs.possible_boxes(stage, row)[0][1], stage.limits
    boxes, doubles, insuring = {"": box}, [], stage.phase == "insurance"
    if insuring:
        boxes = _insured(stage, row, box, effort, also)
    elif (offer := double_offer(limits, box.bet, box.free)) and len(box.cards) == 2:
        selection = offer.selection(
            min(effort.all_amounts, 40), effort.grid // 2, marks.for_doubles(stage, row, box)
        )
        doubles = sorted({*selection, *also})
    foresight = Foresight(holdings=2 if insuring else 3, wagers=4 if box.waiting else 6)
    reach = {move: reachable_nets(limits, each, doubles, foresight) for move, each in boxes.items()}
    beaten = {move: net_against_blackjack(each) for move, each in boxes.items()}
    nets = np.unique(np.concatenate([*reach.values(), [*beaten.values()] * insuring]))
    worth = _worth_of_nets(stage, row, plays, nets, bool(box.power_chips), effort, dice)
    merit = worth[..., 0] + CHIPS_MATTER * _chips_won(stage, nets / box.bet)
    worth = np.concatenate([merit[..., None], worth], axis=3)
    found: dict[str, Array] = {}
    for answer, each in boxes.items():
        solver = Solver(limits, each, averaging(nets, worth[:, :FINALS]), doubles, foresight)
        if insuring:
            found[answer] = solver.best() + worth[0, -1, np.searchsorted(nets, beaten[answer])]
        else:
            found = solver.moves()
    moves = {move: _price(own[1:], float(own[0] - own[1])) for move, (own,) in found.items()}
    best = max(moves, key=lambda move: moves[move].merit)
    # Tracing every result is costly, so it is done for the best move alone.
    box, amount = boxes.get(best, box), amount_of(best)
    doubles = [amount] if amount and not insuring else []
    reached = reachable_nets(limits, box, doubles, foresight)
    wanted = merit[:, :FINALS, np.searchsorted(nets, reached)]
    solver = Solver(limits, box, tracing(reached, wanted[None]), doubles, foresight)
    play = Play(reached, traced(solver.best() if insuring else solver.moves()[best])[0])
    return moves, scenes.with_dealers_blackjack(stage, box, play)


def _chips_won(stage: Stage, bets: Array) -> Array:
    return scenes.block_odds(stage)[:, None] * np.array([bets, bets - 1])[:, None]


def _insured(
    stage: Stage, row: int, box: Box, effort: Effort, also: Sequence[float]
) -> dict[str, Box]:
    amounts = set(also)
    if box.free:
        offer = Offer(0.5, min(box.bet / 2, box.free), 0.5)
        amounts.update(
            offer.selection(min(effort.all_amounts, 40), 3, marks.for_insurance(stage, row, box))
        )
    return {"decline": box} | {
        f"insure {written(amount)}": box._replace(free=box.free - amount, banked=-amount)
        for amount in sorted(amounts)
    }


def _worth_of_nets(
    stage: Stage,
    row: int,
    plays: dict[int, Play],
    nets: Array,
    has_power_chip: bool,
    effort: Effort,
    dice: np.random.Generator,
) -> Array:
    """[spent a Power Chip, block, net, column of `_judged`]."""
    lessons = AfterTheDeal(stage, 1 if stage.is_last_hand else _lessons(stage, effort), dice, plays)
    count = len(lessons.blocks)
    tried = np.where(dice.random(count) < 0.5, lessons.nets[row], dice.choice(nets, count))
    outlook = Outlook(
        lessons.after(row, tried, has_power_chip & (dice.random(count) < 0.5)), row, dice
    )
    scene = AfterTheDeal(stage, effort.deals if stage.deciding else effort.deals // 4, dice, plays)

    def by_net(spent: bool) -> Array:
        judged = [_judged(scene, outlook, scene.after(row, net, spent)) for net in nets]
        return np.array([_rising(block) for block in np.swapaxes(judged, 0, 1)])

    kept = by_net(False)
    if not has_power_chip or stage.is_last_hand:
        return np.array([kept, kept])
    spent = by_net(True)
    return np.array([kept, np.where(spent[..., :1] > kept[..., :1], kept, spent)])


def _rising(rows: Array) -> Array:
    """More chips are never worse, so neighbours that say otherwise are given their average."""
    pools: list[tuple[float, int]] = []
    for chance in rows[:, 0].tolist():
        total, size = chance, 1
        while pools and pools[-1][0] / pools[-1][1] > total / size:
            before, more = pools.pop()
            total, size = total + before, size + more
        pools.append((total, size))
    sizes = np.array([size for _, size in pools])
    sums = np.add.reduceat(rows, np.cumsum(sizes) - sizes)
    return (sums / sizes[:, None]).repeat(sizes, axis=0)
