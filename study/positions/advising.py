"""The job behind the board, puzzles and the coach. Only the analysis process imports this."""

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
)
from study.positions.laying import Laid, lay
from study.positions.position import Position, from_json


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
    advice["reason"] = _reason(read, laid, advice)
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


def _reason(position: Position, laid: Laid, advice: Advice) -> str:
    """For the best move, by contrast with a worse one that somebody might well make."""
    best, worse = advice["best"], _foil(laid, advice)
    if len(advice["moves"]) == 1:
        return "It is the only move."
    if worse is None and not chance_after(advice, best):
        return "No move gives a measurable chance from here."
    if worse is None:
        return "It hardly matters here: no move is measurably worse."
    better, lesser = (
        PricedMove(move=one, chance=chance_after(advice, one)) for one in (best, worse)
    )
    return api.reason(laid.script, better, lesser, score_to_beat=position.score)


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
