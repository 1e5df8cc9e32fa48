"""The order of the players, and which ties must be played off (T7 and T8)."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple

from blackjack.table.state import FORFEITS, Contest, Exit, Player


class Rank(NamedTuple):
    place: int
    players: list[Player]
    # The cuts that fall inside this tie, counted from its top. Empty if nothing is at stake.
    cuts: tuple[int, ...] = ()


def ranking(contest: Contest) -> list[Rank]:
    ranks: list[Rank] = []
    place = 1
    for tied in _grouped(contest.players, _standing):
        inside = tuple(cut - place + 1 for cut in contest.cuts if 0 <= cut - place < len(tied) - 1)
        if tied[0].out in FORFEITS:
            inside = ()
        groups = [tied]
        if not inside and tied[0].out is Exit.BROKE and not tied[0].tiebreak_places:
            groups = _grouped(tied, lambda player: (-player.chips_before,))
        for group in groups:
            ranks.append(Rank(place, group, inside))
            place += len(group)
    return ranks


def lowest_stacks(contest: Contest) -> list[Player]:
    return _grouped(contest.remaining, _standing)[-1]


def _standing(player: Player) -> tuple[int, ...]:
    """Sorts the best first."""
    if player.out is None:
        return (0, 0, -player.chips, *player.tiebreak_places)
    if player.out is Exit.SAT_OUT:
        return (1, -player.left_at)
    if player.out in FORFEITS:
        return (2, -player.left_at)
    return (1, -player.left_at, -player.chips, *player.tiebreak_places)


def _grouped(
    players: Iterable[Player], key: Callable[[Player], tuple[int, ...]]
) -> list[list[Player]]:
    return [list(group) for _, group in groupby(sorted(players, key=key), key)]
