"""Absent and late players (T10 and T11)."""

from blackjack.chips import as_number, halves
from blackjack.events import Log
from blackjack.rules import Rules
from blackjack.table.state import Contest, Exit, Player

MOST_MISSED_HANDS = 5


def call_roll(main: Contest, absent: frozenset[int]) -> Contest:
    return main.with_players(
        [
            player._replace(
                absent=player.seat in absent,
                came=player.came or (player.out is None and player.seat not in absent),
            )
            for player in main.players
        ]
    )


def gone_too_long(main: Contest) -> dict[int, Exit]:
    """Those for whom the coming ordinary hand would be one too many."""
    return {
        player.seat: _reason(player)
        for player in main.remaining
        if player.absent and player.missed >= MOST_MISSED_HANDS
    }


def _reason(player: Player) -> Exit:
    if player.forfeiting:
        return Exit.DISQUALIFIED
    return Exit.SAT_OUT if player.came else Exit.NO_SHOW


def count_missed_hand(player: Player) -> Player:
    return player._replace(missed=player.missed + 1 if player.absent else 0)


def is_late(rules: Rules, player: Player) -> bool:
    return bool(rules.late_penalty) and not player.came


def charge_late_players(rules: Rules, main: Contest, log: Log) -> Contest:
    charged = []
    for player in main.remaining:
        if is_late(rules, player):
            penalty = min(halves(rules.late_penalty), player.chips)
            log.note("late_penalty", player.seat, amount=as_number(penalty))
            charged.append(player._replace(chips=player.chips - penalty))
    return main.with_players(charged)


def never_came(rules: Rules, main: Contest) -> dict[int, Exit]:
    """Late players who have just missed their fifth hand."""
    return {
        player.seat: Exit.NO_SHOW
        for player in main.remaining
        if is_late(rules, player) and player.missed >= MOST_MISSED_HANDS
    }
