"""How each player stands at a final table that is still being played."""

from collections.abc import Mapping
from typing import NamedTuple

from blackjack.table.state import Exit
from bracket.models import Berth, Match
from bracket.rounds import advancing
from tables import loading


class Finalist(NamedTuple):
    berth: Berth
    out: str
    left_at: int  # Later is higher.
    half_chips: int | None  # In a room, as of the last count.

    @property
    def is_in(self) -> bool:
        return not (self.out or self.berth.entrant.withdrawn or self.berth.entrant.disqualified)

    @property
    def may_win(self) -> bool:
        """As `standings` will find: not if they were disqualified, or never played a hand."""
        entrant = self.berth.entrant
        if self.out == Exit.DISQUALIFIED or entrant.disqualified:
            return False
        return self.out != Exit.NO_SHOW or entrant.berths.filter(came=True).exists()


def at(match: Match) -> list[Finalist]:
    berths = match.berths.select_related("entrant__user").order_by("seat", "pk")
    found = {
        one.entrant.number: Finalist(one, one.out, one.left_after or 0, one.half_chips)
        for one in berths
    }
    for live, seats in loading.several([match.table_id] if match.table_id else []).values():
        entrant_at = {seat.number: seat.entrant for seat in seats}
        for player in live.table.main.players:
            number = entrant_at[player.seat]
            out = player.out or (Exit.DISQUALIFIED if player.forfeiting else "")
            found[number] = Finalist(found[number].berth, out, player.left_at, player.chips)
    return list(found.values())


def places(finalists: list[Finalist]) -> dict[int, int]:
    """By berth id, if play stopped now: those still in share first place."""
    return advancing.shared_places(
        {one.berth.pk: (not one.is_in, 0 if one.is_in else -one.left_at) for one in finalists}
    )


def note_the_stop(finalists: list[Finalist], chips: Mapping[int, int | None]) -> None:
    """Those still in have agreed to it, so they came. `chips` are theirs, by berth id."""
    place_of = places(finalists)
    for one in finalists:
        berth = Berth.objects.filter(pk=one.berth.pk)
        if not one.is_in:
            berth.update(place=place_of[one.berth.pk])
        elif (stack := chips[one.berth.pk]) is None:
            berth.update(came=True)
        else:
            berth.update(came=True, half_chips=2 * stack)
