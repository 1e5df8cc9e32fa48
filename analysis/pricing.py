"""Estimates as the answers that `analysis.api` gives."""

from analysis.amounts import amount_of, kind_of
from analysis.answers import Analysis, Chances, Curve, CurvePoint, PricedMove
from analysis.estimating import estimate
from analysis.positions import Position
from analysis.stages import Effort, Estimate

THOROUGH = Effort(tables=10_000, lessons=6000, deals=4000, all_amounts=100, grid=24)
MOST_LISTED = 40  # amounts of one kind of move
MOST_ON_A_CURVE = 200


def rounded(figure: float) -> float:
    return round(float(figure), 6) + 0.0  # Adding turns -0.0 into 0.0.


def as_chances(position: Position, found: Estimate) -> Chances:
    answer: Chances = {
        "chances": [rounded(chance) for chance in found.chances],
        "error": rounded(found.error),
    }
    if prizes := position.goal.prizes[: len(found.places)]:
        answer["prizes"] = [rounded(prize) for prize in found.places[:, : len(prizes)] @ prizes]
    return answer


def best_first(found: Estimate) -> list[str]:
    return sorted(found.moves, key=lambda move: -found.moves[move].merit)


def chances(position: Position, seed: int) -> Chances:
    return as_chances(position, estimate(position, THOROUGH, seed))


def analysis(position: Position, seed: int) -> Analysis:
    found = estimate(position, THOROUGH, seed)
    moves: list[PricedMove] = []
    for move in _listed(best_first(found)):
        moves.append({"move": move, "chance": rounded(found.moves[move].chance)})
        if position.goal.prizes:
            moves[-1]["prize"] = rounded(found.moves[move].prize)
    moves.sort(key=lambda move: -move["chance"])
    seat = position.own["seat"] if position.own else None
    return {**as_chances(position, found), "seat": seat, "moves": moves}


def _listed(moves: list[str]) -> list[str]:
    """Of too many amounts, the best few and an even spread from the least to the most."""
    kept = set()
    for kind in {kind_of(move) for move in moves}:
        alike = [move for move in moves if kind_of(move) == kind]
        if len(alike) > MOST_LISTED:
            by_amount, spread = sorted(alike, key=lambda m: amount_of(m) or 0), MOST_LISTED - 10
            picks = (number * (len(alike) - 1) // (spread - 1) for number in range(spread))
            alike = alike[:10] + [by_amount[pick] for pick in picks]
        kept.update(alike)
    return [move for move in moves if move in kept]


def curve(position: Position, seed: int) -> Curve:
    assert position.mover is not None
    found = estimate(position, THOROUGH._replace(all_amounts=MOST_ON_A_CURVE, grid=60), seed)
    bets: list[CurvePoint] = []
    for move, price in found.moves.items():
        if kind_of(move) == "bet":
            amount = amount_of(move) or 0
            bets.append({"amount": int(amount), "chance": rounded(price.chance)})
            if secret := found.moves.get(f"{move} secret"):
                bets[-1]["secret_chance"] = rounded(secret.chance)
    return {"seat": position.mover, "error": rounded(found.error), "bets": bets}
