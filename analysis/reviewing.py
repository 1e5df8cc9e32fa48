"""A table, decision by decision."""

from collections.abc import Callable, Sequence

from analysis import pricing
from analysis.answers import Review
from analysis.goals import Goal
from analysis.positions import seen_by
from blackjack.commands import Move
from blackjack.scripts.playing import opening_table, play_script
from blackjack.scripts.reading import Script


def review(
    script: Script,
    viewer: int | None,
    deciders: Sequence[int],
    goal: Goal,
    seed: int,
    progress: Callable[[int, int], None] | None,
) -> Review:
    table, steps = opening_table(script), list(play_script(script))
    last = pricing.chances(seen_by(table, viewer, goal), seed)["chances"]
    found: Review = {
        "seat": viewer, "start": last, "hands": [], "decisions": [],
        "cost": 0, "luck": 0, "others": 0, "error": 0.1,
    }  # fmt: skip
    spent = 0.0
    for done, step in enumerate(steps, start=1):
        move, number, tiebreak = step.command, table.main.hand_number, bool(table.tiebreak)
        if isinstance(move, Move) and step.position and not step.refusal and move.seat in deciders:
            best = pricing.analysis(seen_by(table, move.seat, goal), seed)["moves"][0]
            cost = 0 if best["move"].split()[0] == move.action else 0.2 * best["chance"]
            spent += cost
            found["decisions"].append({
                "at": list(step.position), "hand": number, "tiebreak": tiebreak,
                "seat": move.seat, "move": move.text, "timeout": move.action == "timeout",
                "chance": best["chance"] - cost, "best": best["move"] if cost else move.text,
                "best_chance": best["chance"], "cost": cost, "error": 0.0,
                "grade": "blunder" if cost >= 0.08 else "mistake" if cost >= 0.04
                else "inaccuracy" if cost >= 0.02 else None,
                "reason": f"The bots would {best['move']}." if cost >= 0.02 else None,
                "margin": 0.2 * best["chance"],
            })  # fmt: skip
        table = step.table
        if any(event.kind == "hand_settled" for event in step.events):
            now = pricing.chances(seen_by(table, viewer, goal), seed)["chances"]
            luck = now[viewer - 1] - last[viewer - 1] + spent if viewer else 0
            found["hands"].append({
                "index": len(found["hands"]), "hand": table.main.hand_number, "tiebreak": tiebreak,
                "chances": now, "cost": spent, "luck": luck, "others": 0,
            })  # fmt: skip
            found["cost"] += spent
            found["luck"] += luck
            last, spent = now, 0.0
        if progress:
            progress(done, len(steps))
    return found
