"""A table, decision by decision: what each one cost, and what was luck (A3)."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from statistics import median

import numpy as np

from analysis import reasons
from analysis.amounts import amount_of, written
from analysis.answers import Chances, Decision, Grade, Review, ReviewedHand
from analysis.estimating import estimate
from analysis.goals import Goal
from analysis.positions import Position, seen_by
from analysis.pricing import as_chances, best_first, rounded
from analysis.stages import Effort, Price, read_stage
from blackjack.commands import Action, Move
from blackjack.events import Event
from blackjack.scripts.playing import Played, opening_table, play_script
from blackjack.scripts.reading import Script
from blackjack.table.state import Table
from blackjack.views import see_event

CHART = Effort(tables=5000, lessons=0, deals=0, all_amounts=40, grid=12)
DECISIONS = Effort(tables=2500, lessons=4000, deals=3000, all_amounts=40, grid=16)
GRADES: tuple[tuple[float, Grade], ...] = (
    (0.08, "blunder"),
    (0.04, "mistake"),
    (0.02, "inaccuracy"),
)
# A cost of no more than this many standard errors is no mistake. The best of many moves is picked
# partly for its luck, so two would be too few.
DOUBT = 3


def review(
    script: Script,
    viewer: int | None,
    deciders: Sequence[int],
    goal: Goal,
    seed: int,
    progress: Callable[[int, int], None] | None,
) -> Review:
    errors = []

    def chances(position: Position) -> Chances:
        found = as_chances(position, estimate(position, CHART, seed))
        errors.append(found["error"])
        return found

    def own(found: Chances) -> float:
        return found["chances"][viewer - 1] if viewer else 0

    table, steps = opening_table(script), list(play_script(script))
    start = chances(_watching(table, viewer, goal))
    hands: list[ReviewedHand] = []
    decisions: list[Decision] = []
    index, expected, cost, others = -1, own(start), 0.0, 0.0
    for done, step in enumerate(steps, start=1):
        kinds = {event.kind for event in step.events}
        index += "hand_started" in kinds
        if isinstance(step.command, Move) and not step.refusal:
            if step.command.seat in deciders:
                decisions.append(_decision(table, step, step.command, goal, seed))
                cost += decisions[-1]["cost"] * (step.command.seat == viewer)
            if viewer and "bet" in kinds and "card" in kinds:
                dealt = own(chances(_before_the_deal(_watching(table, viewer, goal), step.events)))
                others = dealt - expected + cost
        for settled in (event.facts for event in step.events if event.kind == "hand_settled"):
            now = chances(_watching(step.table, viewer, goal))
            hands.append(
                {
                    "index": index,
                    "hand": settled["number"],
                    "tiebreak": settled["tiebreak"],
                    "chances": now["chances"],
                    "cost": rounded(cost),
                    "luck": rounded(own(now) - expected + cost - others),
                    "others": rounded(others),
                }
            )
            if "prizes" in now:
                hands[-1]["prizes"] = now["prizes"]
            expected, cost, others = own(now), 0.0, 0.0
        table = step.table
        if progress:
            progress(done, len(steps))
    return {
        "seat": viewer,
        "start": start["chances"],
        "hands": hands,
        "decisions": decisions,
        "cost": rounded(sum(each["cost"] for each in decisions if each["seat"] == viewer)),
        "luck": rounded(sum(hand["luck"] for hand in hands)),
        "others": rounded(sum(hand["others"] for hand in hands)),
        "error": max(errors),
    }


def _watching(table: Table, viewer: int | None, goal: Goal) -> Position:
    """The viewer's position, with no move to price."""
    position = seen_by(table, viewer, goal)
    return position._replace(own=position.own and {**position.own, "options": {}})


def _before_the_deal(position: Position, events: list[Event]) -> Position:
    """The engine deals as the last bet is made, so that bet is put on the view before it."""
    view, own = deepcopy(position.view), position.own
    assert own is not None
    seen = see_event(events[0], own["seat"])
    box = view["seats"][seen["seat"] - 1]["box"]
    assert box is not None
    box["bet"], box["secret"] = seen.get("amount"), seen["secret"]
    if own["seat"] == seen["seat"]:
        own = {**own, "box": box}
    return position._replace(view=view, own=own)


def _as_played(move: Move, event: Event) -> str:
    """With its amount as the table rounded it, and a timeout as the move that it made."""
    if move.action is Action.SWAP:
        return move.text
    amount = f" {written(event.facts['amount'])}" if event.facts["amount"] else ""
    return f"{event.kind}{amount}{' secret' * move.secret}{' power' * move.power}"


def _decision(table: Table, step: Played, move: Move, goal: Goal, seed: int) -> Decision:
    position, played = seen_by(table, move.seat, goal), _as_played(move, step.events[0])
    amount = amount_of(played)
    found = estimate(position, DECISIONS, seed, [amount] if amount else [])
    prices, best = found.moves, best_first(found)[0]
    margin = _margin(prices, best)
    error = float(np.linalg.norm(prices[best].noise - prices[played].noise))
    cost = rounded(prices[best].chance - prices[played].chance)
    if cost <= DOUBT * error + 1e-5:
        best, cost = played, 0.0
    grade = next((grade for least, grade in GRADES if cost >= least), None)
    chances = {move: price.chance for move, price in prices.items()}
    decision: Decision = {
        "at": list(step.position or ()),
        "hand": position.view["hand"],
        "tiebreak": position.view["tiebreak"] is not None,
        "seat": move.seat,
        "move": played,
        "timeout": move.action is Action.TIMEOUT,
        "chance": rounded(prices[played].chance),
        "best": best,
        "best_chance": rounded(prices[best].chance),
        "cost": cost,
        "error": rounded(error),
        "grade": grade,
        "reason": reasons.explain(read_stage(position), best, played, chances) if grade else None,
        "margin": rounded(margin),
    }
    if goal.prizes:
        decision["prize"] = rounded(prices[played].prize)
        decision["best_prize"] = rounded(prices[best].prize)
    return decision


def _margin(prices: dict[str, Price], best: str) -> float:
    word = best.split()[0]
    rest = [price.chance for move, price in prices.items() if move.split()[0] != word]
    rival = max(rest) if rest else median(price.chance for price in prices.values())
    return max(prices[best].chance - rival, 0)
