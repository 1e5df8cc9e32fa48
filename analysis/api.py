"""The way in: JSON values in, JSON values out. `analysis.answers` has their shapes.

Importing this loads NumPy, and a call can take seconds, so keep it out of a process that serves
sockets. The same arguments always give the same answer. Bad input raises `ScriptError`.

`script` is a table script (docs/scripts.md). Every function also takes:

    seed           chooses the random cards
    score_to_beat  at a table with no cuts, a chance is that of ending above this many chips
    prizes         by place, from first; adds expected prize money to the answer
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from analysis import expert, positions, pricing, reasons, reviewing
from analysis.answers import Analysis, Chances, Curve, PricedMove, Review
from analysis.goals import read_goal
from analysis.stages import read_stage
from blackjack import engine
from blackjack.rules import RulesError, rules_from
from blackjack.scripts.playing import opening_table, play_script
from blackjack.scripts.reading import Script, ScriptError, read_script
from blackjack.table.state import Table
from blackjack.view_types import OwnView, TableView

__all__ = [
    "ScriptError",
    "analyse",
    "bet_curve",
    "chances_from_stacks",
    "chances_from_view",
    "expert_move",
    "reason",
    "review",
]

Viewer: TypeAlias = int | Literal["public"] | None
Prizes: TypeAlias = Sequence[float] | None


def analyse(
    script: object,
    viewer: Viewer = None,
    *,
    seed: int = 0,
    score_to_beat: float | None = None,
    prizes: Prizes = None,
) -> Analysis:
    """Each seat's chance where the script stops, and the viewer's moves if it is their turn.

    The viewer is by default the seat whose turn it is.
    """
    read = read_script(script)
    table = _last_table(read)
    turn = engine.decision(table)
    seat = turn.seat if viewer is None and turn else _seat(viewer, read)
    position = positions.seen_by(table, seat, read_goal(score_to_beat, prizes))
    return pricing.analysis(position, seed)


def bet_curve(
    script: object, *, seed: int = 0, score_to_beat: float | None = None, prizes: Prizes = None
) -> Curve:
    """The chance after each bet of the seat whose turn it is: all, or a selection of over 200."""
    table = _last_table(read_script(script))
    turn = engine.decision(table)
    if turn is None or turn.phase != "betting":
        raise ScriptError("script", "does not stop at a bet")
    position = positions.seen_by(table, turn.seat, read_goal(score_to_beat, prizes))
    return pricing.curve(position, seed)


def reason(
    script: object, better: PricedMove, worse: PricedMove, *, score_to_beat: float | None = None
) -> str:
    """Why one of the moves that `analyse` gave is better than another, in a sentence or two."""
    table = _last_table(read_script(script))
    if (turn := engine.decision(table)) is None:
        raise ScriptError("script", "does not stop at a decision")
    stage = read_stage(positions.seen_by(table, turn.seat, read_goal(score_to_beat, None)))
    chances = {priced["move"]: priced["chance"] for priced in (better, worse)}
    return reasons.explain(stage, better["move"], worse["move"], chances)


def chances_from_stacks(
    table: Mapping[str, Any],
    *,
    seed: int = 0,
    score_to_beat: float | None = None,
    prizes: Prizes = None,
) -> Chances:
    """Each seat's chance between hands, as after a real dealer's count.

    `table` is a script without hands, whose `first_hand` and `button` are those of the next hand.
    A seat whose `chips` are null, or too few to bet, is out.
    """
    position = positions.from_stacks(table, read_goal(score_to_beat, prizes))
    return pricing.chances(position, seed)


def chances_from_view(
    rules: Mapping[str, Any],
    view: TableView,
    *,
    seed: int = 0,
    score_to_beat: float | None = None,
    prizes: Prizes = None,
) -> Chances:
    """Each seat's chance for a spectator, from `Rules.as_json()` and `views.see_table`."""
    return pricing.chances(_from_view(rules, view, None, score_to_beat, prizes), seed)


def expert_move(
    rules: Mapping[str, Any],
    view: TableView,
    own: OwnView,
    *,
    seed: int = 0,
    score_to_beat: float | None = None,
) -> str:
    """The expert bot's move, such as "bet 195", from `views.see_table` and `views.see_own`."""
    if not own["options"]:
        raise ScriptError("own", f"it is not seat {own['seat']}'s turn")
    return expert.choose(_from_view(rules, view, own, score_to_beat, None), seed)


def review(
    script: object,
    viewer: Viewer = None,
    *,
    seed: int = 0,
    score_to_beat: float | None = None,
    prizes: Prizes = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """The chances after each hand as the viewer saw them, and the price of their decisions.

    With no viewer, the chances are the public's, and every seat's decisions are priced, each as
    that seat saw it. `progress(done, total)` is called after each step, and may raise to stop.
    """
    read = read_script(script)
    seat = _seat(viewer, read)
    deciders = range(1, len(read.stacks) + 1) if viewer is None else [seat] if seat else []
    goal = read_goal(score_to_beat, prizes)
    return reviewing.review(read, seat, deciders, goal, seed, progress)


def _last_table(script: Script) -> Table:
    table = opening_table(script)
    for played in play_script(script):
        table = played.table
    return table


def _seat(viewer: Viewer, script: Script) -> int | None:
    if viewer is None or viewer == "public":
        return None
    if type(viewer) is not int or not 1 <= viewer <= len(script.stacks):
        raise ScriptError("viewer", f"this table has no seat {str(viewer)[:20]}")
    return viewer


def _from_view(
    rules: Mapping[str, Any],
    view: TableView,
    own: OwnView | None,
    score_to_beat: float | None,
    prizes: Prizes,
) -> positions.Position:
    try:
        settings = rules_from(rules)
    except RulesError as error:
        raise ScriptError("rules", str(error)) from None
    return positions.Position(settings, view, own, read_goal(score_to_beat, prizes))
