"""A first, rough estimate: a chance is a seat's share of the chips, and moves are the bots'."""

from random import Random

from analysis.answers import Analysis, Chances, Curve, PricedMove
from analysis.positions import Position
from blackjack.bots import choose_move


def chances(position: Position, seed: int) -> Chances:
    seats, cut = position.view["seats"], (position.view["cuts"] or [1])[0]
    if position.view["phase"] == "over":
        return {"chances": [float((s["place"] or 9) <= cut) for s in seats], "error": 0}
    stacks = [0 if seat["out"] else seat["chips"] for seat in seats]
    return {"chances": [min(1, cut * s / (sum(stacks) or 1)) for s in stacks], "error": 0.1}


def analysis(position: Position, seed: int) -> Analysis:
    own, found = position.own, chances(position, seed)
    moves: list[PricedMove] = []
    if own and own["options"]:
        chance = found["chances"][own["seat"] - 1]
        best = choose_move(position.rules, position.view, own, Random(seed)).text
        moves.append({"move": best, "chance": chance})
        for word, option in own["options"].items():
            ends = sorted({option["min"], option["max"]}) if "min" in option else []
            texts = [f"{word} {end}" for end in ends] or ["swap 1" if word == "swap" else word]
            moves += [{"move": text, "chance": 0.8 * chance} for text in texts if text != best]
    return {**found, "seat": own["seat"] if own else None, "moves": moves}


def curve(position: Position, seed: int) -> Curve:
    found = analysis(position, seed)
    bets = sorted({float(m["move"].split()[1]): m["chance"] for m in found["moves"]}.items())
    return {
        "seat": found["seat"] or 0,
        "error": found["error"],
        "bets": [{"amount": amount, "chance": chance} for amount, chance in bets],
    }
