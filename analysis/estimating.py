"""From a position to every seat's places, by whichever means suits it."""

from collections.abc import Sequence

import numpy as np

from analysis.arrays import Array
from analysis.duel import solving
from analysis.positions import Position
from analysis.sampled import sampling
from analysis.stages import Effort, Estimate, Price, Stage, main_stage, read_stage


def estimate(position: Position, effort: Effort, seed: int, also: Sequence[float] = ()) -> Estimate:
    """Its rows are the table's seats. `also` are amounts that the moves must include."""
    if position.view["phase"] == "over":
        return _ended(position)
    stage = read_stage(position)
    seats = [player.seat for player in stage.players]
    mover = seats.index(position.mover) if position.mover else None
    if position.view["tiebreak"] is None:
        return _at_the_table(position, stage, _of_stage(stage, mover, effort, also, seed))
    found = _of_stage(stage, mover, effort, also, seed)
    if position.view["tiebreak"]["for_lowest"]:
        return _after_a_removal(position, stage, found, effort, seed)
    return _after_a_playoff(position, stage, found)


def _of_stage(
    stage: Stage, mover: int | None, effort: Effort, also: Sequence[float], seed: int
) -> Estimate:
    if len(stage.players) <= (stage.cut if stage.score is None else 0):
        places = _shared([-player.chips for player in stage.players], range(len(stage.players)))
        moves = {}
        if mover is not None:  # Alone at a leaderboard's table, with no score to beat.
            for_chips = stage._replace(score=stage.players[mover].chips)
            prices = sampling.estimate(for_chips, mover, effort, also, seed).moves.items()
            moves = {move: p._replace(chance=1.0, noise=p.noise * 0) for move, p in prices}
        return Estimate(places, np.ones(len(places)), 0.0, moves)
    if solving.solvable(stage) and (effort.solves_bets or stage.phase != "betting"):
        return solving.solve(stage, mover, effort, also)
    return sampling.estimate(stage, mover, effort, also, seed)


def _shared(keys: Sequence[object], places: Sequence[int]) -> Array:
    """[who, place], where the lowest key takes the first of the places, and equals share."""
    order = sorted(keys)  # type: ignore[type-var]
    found = np.zeros((len(keys), max(places, default=-1) + 1))
    for who, key in enumerate(keys):
        taken = [place for place, other in zip(places, order, strict=True) if other == key]
        found[who, taken] = 1 / len(taken)
    return found


def _seated(position: Position, seats: Sequence[int], places: Array, first: int = 0) -> Array:
    """These seats contest the places from `first` on. The others keep theirs."""
    views = position.view["seats"]
    everyone = np.zeros((len(views), len(views)))
    everyone[[seat - 1 for seat in seats], first : first + len(seats)] = places
    standings = position.standings or [
        (view["place"] or 0, view["out"] is not None, 0 if view["out"] else -view["chips"])
        for view in views
    ]
    contested = range(first, first + len(seats))
    rest = [row for row in range(len(views)) if row + 1 not in seats]
    open_places = [place for place in range(len(views)) if place not in contested]
    shared = _shared([standings[row] for row in rest], open_places)
    everyone[rest, : shared.shape[1]] = shared
    return everyone


def _inside(position: Position, places: Array) -> Array:
    return places[:, : (position.view["cuts"] or [1])[0]].sum(axis=1)


def _ended(position: Position) -> Estimate:
    places, score = _seated(position, [], np.zeros((0, 0))), position.goal.score_to_beat
    if score is None or position.view["cuts"]:
        return Estimate(places, _inside(position, places), 0.0, {})
    passed = [view["out"] is None and view["chips"] > score for view in position.view["seats"]]
    return Estimate(places, np.array(passed, dtype=float), 0.0, {})


def _at_the_table(position: Position, stage: Stage, found: Estimate) -> Estimate:
    seats = [player.seat for player in stage.players]
    places = _seated(position, seats, found.places)
    chances = _inside(position, places) * (stage.score is None)
    chances[[seat - 1 for seat in seats]] = found.chances
    return found._replace(places=places, chances=chances)


def _after_a_playoff(position: Position, stage: Stage, found: Estimate) -> Estimate:
    tiebreak = position.view["tiebreak"]
    assert tiebreak is not None
    seats = [player.seat for player in stage.players]
    places = _seated(position, seats, found.places, tiebreak["place"] - 1)
    whole = Estimate(places, _inside(position, places), found.error, found.moves)
    if tiebreak["place"] - 1 + stage.cut == position.view["cuts"][0]:
        return whole
    # It is played for a lower cut, and so changes nobody's chance of the smallest.
    moves = {
        move: price._replace(chance=0.0, noise=price.noise * 0)
        for move, price in found.moves.items()
    }
    return whole._replace(moves=moves)


def _after_a_removal(
    position: Position, stage: Stage, found: Estimate, effort: Effort, seed: int
) -> Estimate:
    """The table goes on without the loser of the tie-break, with its real stacks."""
    outcomes = []
    for player in stage.players:
        rest = main_stage(position, in_play=False, without=player.seat)
        seats = [other.seat for other in rest.players]
        goes_on = _of_stage(rest, None, effort, (), seed)
        places = np.pad(goes_on.places, (0, 1))
        places[-1, -1] = 1
        outcomes.append((_seated(position, [*seats, player.seat], places), goes_on.error))
    losing = found.places[:, -1]
    places = np.tensordot(losing, np.array([places for places, _ in outcomes]), 1)
    chances = _inside(position, places)
    error = max(found.error, *(error for _, error in outcomes))
    if not position.mover:
        return Estimate(places, chances, error, {})
    row = [player.seat for player in stage.players].index(position.mover)
    others = losing + 1e-9
    others[row] = 0
    own = np.array([places[position.mover - 1] for places, _ in outcomes])
    survived, lost = others @ own / others.sum(), own[row]
    prizes = np.array((*position.goal.prizes, *[0] * len(lost))[: len(lost)])
    scale = float(_inside(position, survived[None])[0])
    moves = {
        move: Price(
            price.chance * scale,
            float((price.chance * survived + (1 - price.chance) * lost) @ prizes),
            price.merit,
            price.noise * scale,
        )
        for move, price in found.moves.items()
    }
    return Estimate(places, chances, error, moves)
