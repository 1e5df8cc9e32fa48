"""A position is one viewer's view, so nothing hidden from them can reach an answer (A2)."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from analysis.goals import Goal
from blackjack.rules import Rules
from blackjack.scripts.playing import opening_table
from blackjack.scripts.reading import MAX_STACK, ScriptError, read_script
from blackjack.table.ranking import ranking
from blackjack.table.state import Table
from blackjack.view_types import BoxView, OwnView, TableView
from blackjack.views import see_own, see_table


class Position(NamedTuple):
    rules: Rules
    view: TableView
    own: OwnView | None
    goal: Goal
    # What everybody who watched knows, though one view does not say it. All can be guessed.
    standings: tuple[int, ...] = ()  # each seat's place as things stand
    main_button: int = 0  # of the last ordinary hand, during a tie-break
    leaving: tuple[int, ...] = ()  # the seats that forfeit in this hand

    @property
    def mover(self) -> int | None:
        """The viewer, if it is their turn."""
        return self.own["seat"] if self.own and self.own["options"] else None

    def box(self, seat: int) -> BoxView | None:
        own = self.own["box"] if self.own and self.own["seat"] == seat else None
        return own or self.view["seats"][seat - 1]["box"]


def seen_by(table: Table, seat: int | None, goal: Goal) -> Position:
    places = {player.seat: rank.place for rank in ranking(table.main) for player in rank.players}
    standings = tuple(places[number] for number in sorted(places))
    own = see_own(table, seat) if seat else None
    leaving = tuple(player.seat for player in table.main.remaining if player.forfeiting)
    return Position(table.rules, see_table(table), own, goal, standings, table.main.button, leaving)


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
    return position._replace(standings=())
