"""Bots playing a room's table, and the sheet that its scorekeeper would post."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from blackjack import engine, views
from blackjack.bots import choose_move
from blackjack.chips import halves
from blackjack.commands import Command, StartHand
from blackjack.shoe import first_shoe
from blackjack.table.state import Table
from bracket.in_person import sheets
from bracket.in_person.scoring import SeatScore
from bracket.models import Berth, Match
from bracket.rounds import results


class Rehearsed(NamedTuple):
    lines: list[SeatScore]
    hands: int


def play(match: Match, dice: Random) -> Rehearsed:
    berths = results.berths_of(match)
    players = [berth for berth in berths if not berth.out]
    lines = {one.seat: SeatScore(one.seat or 0, 0, one.out, one.left_after) for one in berths}
    if not players:
        return Rehearsed(list(lines.values()), 0)
    table, left_after, hands = _play_out(match, players, dice)
    assert table.places is not None
    for berth, player in zip(players, table.main.players, strict=True):
        line = SeatScore(
            berth.seat or 0, player.chips, player.out or "", left_after.get(player.seat)
        )
        lines[berth.seat] = line
    # A sheet names a tie-break's order only for those who tie across a cut.
    tied = {seat for tie in sheets.placing(match, list(lines.values())).ties for seat in tie.seats}
    order = sorted(zip(table.places, (one.seat for one in players), strict=True))
    for place, seat in enumerate((seat for _, seat in order if seat in tied), start=1):
        lines[seat] = lines[seat]._replace(tiebreak_place=place)
    return Rehearsed(list(lines.values()), hands)


def _play_out(
    match: Match, players: Sequence[Berth], dice: Random
) -> tuple[Table, dict[int, int], int]:
    """The table at its end, the hand after which each seat left, and how many were dealt."""
    rules, stacks = match.table_rules, [halves(berth.chips) for berth in players]
    button = 1 + dice.randrange(len(players)) if rules.first_button == "drawn" else 1
    shoe = first_shoe(dice.randbytes(32), rules)
    table = engine.open_table(rules, stacks, shoe, cuts=match.cuts, button=button)
    left_after: dict[int, int] = {}
    hands = 0
    while not table.over:
        command: Command = StartHand(frozenset())
        if turn := engine.decision(table):
            own = views.see_own(table, turn.seat)
            command = choose_move(rules, views.see_table(table), own, dice)
        hands += turn is None
        table, _ = engine.apply(table, command)
        for player in table.main.players:
            if player.out:
                left_after.setdefault(player.seat, table.main.hand_number)
    return table, left_after, hands
