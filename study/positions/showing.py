"""What the templates need to draw a position and its advice."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from blackjack import views
from blackjack.formats import FORMATS
from study.positions.advice import Advice, amount_of, kind_of, name_of, runs
from study.positions.laying import Laid
from study.positions.position import Position
from tournaments.events.rule_text import in_words

# The chart's plot, inside its view box.
LEFT, RIGHT, TOP, BOTTOM = 40, 345, 10, 150
_SPECIAL_WORDS = {"bet": "secret", "double": "power"}


class Line(NamedTuple):
    is_secret: bool
    points: str


class Tick(NamedTuple):
    at: float
    text: str


class Curve(NamedTuple):
    lines: list[Line]
    good: list[tuple[float, float]]  # the left edge and the width of each band
    amounts: list[Tick]
    chances: list[Tick]


def felt(position: Position, laid: Laid) -> dict[str, Any]:
    """As the seat whose turn it is sees it."""
    view, mover, rules = views.see_table(laid.table), laid.mover, position.rules
    seats = []
    for seat in view["seats"]:
        own = mover if mover and mover["seat"] == seat["seat"] else None
        box = (own and own["box"]) or seat["box"]
        seats.append({**seat, "box": box, "is_mover": bool(own)})
    usual = FORMATS[position.format].rules.as_json()
    limits = ("hands", "min_bet", "max_bet", "knockout_cards")  # Those have their own words.
    return {
        "position": position,
        "title": FORMATS[position.format].title,
        "rules": rules.on_hand(position.hand),
        "view": view,
        "seats": seats,
        "mover": mover,
        "plain_moves": plain_moves(laid),
        "house_rules": [
            f"{name.replace('_', ' ')}: {in_words(value)}"
            for name, value in position.changes.items()
            if name not in limits and value != usual[name]
        ],
    }


def plain_moves(laid: Laid) -> list[tuple[str, str]]:
    """Those that take no amount, with their names."""
    mover, hand = laid.mover, laid.table.open_hand
    if mover is None or hand is None:
        return []
    moves = [word for word, option in mover["options"].items() if not option and word != "swap"]
    if "swap" in mover["options"]:
        moves += [f"swap {number + 1}" for number in range(len(hand.holding.cards))]
    return [(move, name_of(move)) for move in moves]


def chosen_move(sent: Mapping[str, Any]) -> str:
    """What templates/study/_moves.html has sent."""
    word = str(sent.get("play", ""))[:40]
    if word not in ("bet", "insure", "double"):
        return word
    amount = str(sent.get("amount", ""))[:20].replace(",", "").strip() or "?"
    return f"{word} {amount} {_SPECIAL_WORDS.get(word, '') if 'special' in sent else ''}".strip()


def priced(advice: Advice) -> dict[str, Any]:
    top = advice["moves"][0]["chance"]
    best_first = [advice["best"], *(one["move"] for one in advice["moves"])]
    rows = [
        {"run": run, "behind": top - run.chance, "move": min(run.moves, key=best_first.index)}
        for run in runs(advice)
    ]
    has_ranges = any(len(run.moves) > 1 for run in runs(advice))
    return {"advice": advice, "rows": rows, "has_ranges": has_ranges, "curve": curve(advice)}


def curve(advice: Advice) -> Curve | None:
    bets = [one for one in advice["moves"] if one["move"].startswith("bet")]
    bets.sort(key=lambda one: amount_of(one["move"]))
    if not bets or (least := amount_of(bets[0]["move"])) == (most := amount_of(bets[-1]["move"])):
        return None
    chances = [100 * one["chance"] for one in bets]
    floor = min(90, 10 * int(min(chances) // 10))
    ceiling = max(floor + 10, 10 * -int(-max(chances) // 10))

    def x(amount: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (amount - least) / (most - least), 1)

    def y(points: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (points - floor) / (ceiling - floor), 1)

    def line(kind: str) -> Line:
        alike = (one for one in bets if kind_of(one["move"]) == kind)
        points = (f"{x(amount_of(one['move']))},{y(100 * one['chance'])}" for one in alike)
        return Line(kind != "bet", " ".join(points))

    edges = [
        (x(amount_of(run.moves[0])), x(amount_of(run.moves[-1])))
        for run in runs(advice)
        if run.is_good
    ]
    amounts = sorted({amount_of(one["move"]) for one in bets})
    labelled = {amounts[(len(amounts) - 1) * part // 4] for part in range(5)}
    return Curve(
        [one for one in map(line, ("bet", "bet secret")) if one.points],
        [(round(left - 3, 1), round(right - left + 6, 1)) for left, right in edges],
        [Tick(x(amount), f"{amount:,}") for amount in sorted(labelled)],
        [Tick(y(at), f"{at}%") for at in (floor, (floor + ceiling) // 2, ceiling)],
    )
