"""A position is one viewer's view, so nothing hidden from them can reach an answer (A2)."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from analysis.goals import Goal
from blackjack.rules import Rules
from blackjack.scripts.playing import opening_table
from blackjack.scripts.reading import MAX_STACK, ScriptError, read_script
from blackjack.table.state import Table
from blackjack.view_types import OwnView, TableView
from blackjack.views import see_own, see_table


class Position(NamedTuple):
    rules: Rules
    view: TableView
    own: OwnView | None
    goal: Goal


def seen_by(table: Table, seat: int | None, goal: Goal) -> Position:
    return Position(table.rules, see_table(table), see_own(table, seat) if seat else None, goal)


def from_stacks(fields: Mapping[str, Any], goal: Goal) -> Position:
    if not isinstance(fields, Mapping) or not isinstance(fields.get("chips"), list):
        raise ScriptError("chips", "must list each seat's stack")
    if fields.get("hands"):
        raise ScriptError("hands", "cannot go with bare stacks")
    stacks = [0 if stack is None else stack for stack in fields["chips"]]
    # A script takes no stack that is too small to bet, so its settings are read first.
    settings = read_script({**fields, "chips": [MAX_STACK] * len(stacks)})
    least = settings.rules.on_hand(settings.first_hand).min_bet
    out = [type(stack) in (int, float) and 0 <= stack < least for stack in stacks]
    playable = [least if gone else stack for stack, gone in zip(stacks, out, strict=True)]
    position = seen_by(opening_table(read_script({**fields, "chips": playable})), None, goal)
    for seat, stack, gone in zip(position.view["seats"], stacks, out, strict=True):
        if gone:
            seat["chips"], seat["out"], seat["place"] = stack, "broke", None
    position.view["phase"] = "waiting"
    return position
