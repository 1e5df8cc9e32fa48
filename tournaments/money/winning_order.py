"""Who stands at each place whose prize cannot be split: an item, or a seat (E10, E11)."""

from collections.abc import Sequence
from typing import NamedTuple

from blackjack.lots import Candidate
from bracket.models import Berth, Round
from bracket.rounds import advancing, tie_lots
from core import bulk
from tournaments.events import terms
from tournaments.models import Event
from tournaments.money.prizes import Place

LOT = "items"


class Order(NamedTuple):
    entries: dict[int, int]  # the id of the entry of each who may win, by entrant number
    lot: tie_lots.Drawn

    def with_places(self, paid: Sequence[Place]) -> list[tuple[int, Place]]:
        """Entry ids, from first place down."""
        best_first = (self.entries[one.id] for one in self.lot.order)
        return list(zip(best_first, paid, strict=False))


def of(event: Event, first: Round, paid: Sequence[Place]) -> Order:
    """From the stored places."""
    may_win = terms.entrants(event).filter(entry__may_win=True)
    rows = bulk.fetch(may_win, "number", "entry", "entry__place")
    things = (number for number, place in enumerate(paid, start=1) if place.item or place.seat_in)
    places = {number: place or 1 for number, _, place in rows}
    worst = sorted(places.values())[: max(things, default=0)][-1:]
    lot = _in_order(first, {one: place for one, place in places.items() if [place] <= worst})
    return Order({number: entry for number, entry, _ in rows}, lot)


def _in_order(first: Round, places: dict[int, int]) -> tie_lots.Drawn:
    """Among equal places, the larger final stack goes first, and then the lot decides."""
    berths = Berth.objects.filter(round__bracket=first.bracket_id, counts=True)
    rows = bulk.fetch(berths.order_by("round__number"), "entrant__number", "half_chips")
    stacks = {number: chips or 0 for number, chips in rows if number in places}
    merits = {number: (place, -stacks.get(number, 0)) for number, place in places.items()}
    candidates = [Candidate(*pair) for pair in advancing.shared_places(merits).items()]
    return tie_lots.draw(first, LOT, "The order for prizes that cannot be split", candidates)
