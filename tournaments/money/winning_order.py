"""Who stands at each place whose prize cannot be split: an item, or a seat (E10, E11)."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from blackjack.lots import Candidate
from bracket.models import Berth, Round
from bracket.rounds import advancing, tie_lots
from core import bulk
from tournaments.events import terms
from tournaments.models import Entry, Event
from tournaments.money import prize_pool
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


def seats_won(entries: Sequence[Entry]) -> dict[int, str]:
    """By entry id, the slug of the event in which they have won a seat."""
    near = {one: paid for one in entries if (paid := _list_with_a_seat_in_reach(one))}
    equals = Entry.objects.filter(event=OuterRef("event"), place=OuterRef("place"))
    sharing = Entry.objects.filter(Exists(equals.exclude(pk=OuterRef("pk"))))
    tied = set(sharing.filter(pk__in=[one.pk for one in near]).values_list("pk", flat=True))
    found = {}
    for entry, paid in near.items():
        place = paid[(entry.place or 1) - 1]
        if entry.pk in tied:
            order = of(entry.event, entry.event.bracket.rounds.get(number=1), paid)
            place = dict(order.with_places(paid)).get(entry.pk, Place())
        if place.seat_in:
            found[entry.pk] = place.seat_in
    return found


def _list_with_a_seat_in_reach(entry: Entry) -> list[Place]:
    event = entry.event
    is_settled = event.status == Event.Status.FINISHED and terms.has_things_to_win(event)
    if not (is_settled and entry.place and entry.may_win):
        return []
    paid = prize_pool.paid_places(event)
    return paid if any(one.seat_in for one in paid[entry.place - 1 :]) else []
