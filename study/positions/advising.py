"""The job behind the board, puzzles and the coach. Only the analysis process imports this."""

import re
from collections.abc import Mapping
from random import Random
from typing import Any

from analysis import api
from analysis.answers import PricedMove
from blackjack import views
from blackjack.bots import choose_move
from study.positions import stepping
from study.positions.advice import (
    Advice,
    amount_of,
    chance_after,
    cost_of,
    grade_of,
    kind_of,
    name_of,
    percent,
)
from study.positions.laying import Laid, lay
from study.positions.position import Position, from_json

# A review's reason that gives no cause. Its figures differ from the board's by their error.
_ONLY_FIGURES = re.compile(r"[\w ,]+ gives you an? ")


def advise(position: Mapping[str, Any]) -> Advice:
    read = from_json(position)
    laid = lay(read)
    found = api.analyse(laid.script, score_to_beat=read.score)
    moves = _with_every_bet(read, laid, found["moves"])
    advice = Advice(
        chances=found["chances"],
        error=found["error"],
        moves=moves,
        best=moves[0]["move"],
        reason="",
    )
    # Nobody should spend a Secret Bet or a Power Chip for a gain that is only noise.
    plain = (one["move"] for one in moves if not _spends_a_special(one["move"]))
    advice["best"] = next((move for move in plain if not cost_of(advice, move)), advice["best"])
    advice["best"], advice["reason"] = _explained(read, laid, advice)
    return advice


def _spends_a_special(move: str) -> bool:
    return not {"secret", "power", "swap"}.isdisjoint(move.split())


def _with_every_bet(position: Position, laid: Laid, moves: list[PricedMove]) -> list[PricedMove]:
    assert laid.mover is not None
    bet = laid.mover["options"].get("bet")
    listed = sum(kind_of(one["move"]) == "bet" for one in moves)
    if bet is None or listed > (bet["max"] - bet["min"]) / bet["step"]:
        return moves
    moves = []
    for point in api.bet_curve(laid.script, score_to_beat=position.score)["bets"]:
        moves.append({"move": f"bet {point['amount']}", "chance": point["chance"]})
        if "secret_chance" in point:
            secret = f"bet {point['amount']} secret"
            moves.append({"move": secret, "chance": point["secret_chance"]})
    return sorted(moves, key=lambda one: -one["chance"])


def _explained(position: Position, laid: Laid, advice: Advice) -> tuple[str, str]:
    """A best move and why, by contrast with a worse one that somebody might well make."""
    best, worse = advice["best"], _foil(laid, advice)
    if len(advice["moves"]) == 1:
        return best, "It is the only move."
    if worse is None and not chance_after(advice, best):
        return best, "No move gives a measurable chance from here."
    if worse is None:
        return best, "It hardly matters here: no move is measurably worse."
    if grade_of(cost_of(advice, worse)):
        assert laid.mover is not None
        *earlier, hand = laid.script["hands"]
        seat = laid.mover["seat"]
        played = hand | {"moves": [*hand["moves"], f"{seat} {worse}"]}
        script = laid.script | {"hands": [*earlier, played]}
        decision = api.review(script, seat, score_to_beat=position.score)["decisions"][-1]
        agrees = kind_of(decision["best"]) == kind_of(best) and not cost_of(
            advice, decision["best"]
        )
        if decision["reason"] and agrees and not _ONLY_FIGURES.match(decision["reason"]):
            return decision["best"], decision["reason"]
    better, lesser = (percent(chance_after(advice, move)) for move in (best, worse))
    return best, f"“{name_of(best)}” gives {better}, against {lesser} for “{name_of(worse)}”."


def _foil(laid: Laid, advice: Advice) -> str | None:
    """What an ordinary bot would play, or else the nearest move that is plainly worse."""
    assert laid.mover is not None
    table, best = laid.table, advice["best"]
    usual = choose_move(table.rules, views.see_table(table), laid.mover, Random(0)).text
    others = [one["move"] for one in advice["moves"] if cost_of(advice, one["move"])]
    if best.startswith("bet"):
        others.sort(key=lambda move: abs(amount_of(move) - amount_of(best)))
    else:
        others.sort(key=lambda move: kind_of(move) == kind_of(best))
    graded = (
        move
        for move in (stepping.as_allowed(laid, usual), *others)
        if grade_of(cost_of(advice, move))
    )
    return next(graded, others[0] if others else None)
