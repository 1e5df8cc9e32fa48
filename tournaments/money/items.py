"""Prizes that are no money: who has won each, and handing it over (E10, E11)."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, repeat
from typing import NamedTuple

from accounts.models import User
from blackjack.lots import Candidate
from blackjack.table.state import FORFEITS
from bracket.models import Round
from bracket.rounds import tie_lots
from core import bulk, clock
from core.errors import NotAllowedError
from tournaments.models import Event, Item, WonSeat
from tournaments.money import prize_pool, winning_order
from tournaments.money.prizes import Place
from tournaments.outbox import mail
from tournaments.running.locking import changing
from tournaments.staff import log
from wallet.rules import already_done

_TOP_SCORE_LOT = "top-score"


class Won(NamedTuple):
    entry_id: int
    place: int
    description: str
    value: int = 0


class Due(NamedTuple):
    items: list[Won]
    lots: list[tie_lots.Drawn]  # both of the first round, whose seed is sure to be public
    seats: list[WonSeat]  # unsaved


def due(event: Event) -> Due:
    """From the stored places."""
    paid, found = prize_pool.paid_places(event), Due([], [], [])
    if not (event.top_score_item or any(place.item or place.seat_in for place in paid)):
        return found
    first = event.bracket.rounds.get(number=1)
    order = winning_order.of(event, first, paid)
    for number, (entry_id, place) in enumerate(order.with_places(paid), start=1):
        if place.item:
            found.items.append(Won(entry_id, number, place.item, place.value))
        if place.seat_in:
            seat = WonSeat(slug=place.seat_in, place=number, price=place.seat_price)
            seat.entry = event.entries.select_related("user").get(pk=entry_id)
            seat.holder_id = seat.entry.user.merged_into_id or seat.entry.user_id
            found.seats.append(seat)
    things = defaultdict(set)
    for one, place in zip(order.lot.order, chain(paid, repeat(Place())), strict=False):
        things[one.rank].add((place.item, place.seat_in))
    if any(len(own) > 1 for own in things.values()):
        found.lots.append(order.lot)
    if event.top_score_item and (top := _top_score(first, list(order.entries))):
        found.items.append(Won(order.entries[top.chosen[0]], Item.TOP_SCORE, event.top_score_item))
        found.lots.extend([top] * top.splits_equals)
    return found


def _top_score(first: Round, numbers: Sequence[int]) -> tie_lots.Drawn | None:
    berths = first.berths.filter(match__finished=True, match__session__playoff=0, came=True)
    rows = bulk.fetch(berths.exclude(out__in=FORFEITS), "entrant__number", "half_chips")
    allowed = set(numbers)
    scores = [(chips or 0, number) for number, chips in rows if number in allowed]
    if not scores:
        return None
    best = max(scores)[0]
    tied = [
        Candidate(number, 1) for number in {number for chips, number in scores if chips == best}
    ]
    return tie_lots.draw(first, _TOP_SCORE_LOT, "The prize for the top score", tied, 1)


def award(event: Event, found: Due) -> None:
    """Bring the stored ones into line. One that is handed over but not due is owed back."""
    wanted, lost = list(found.items), {}
    for item in Item.objects.filter(entry__event=event).order_by("owed_back", "pk"):
        alike = (
            one
            for one in wanted
            if (one.entry_id, one.description) == (item.entry_id, item.description)
        )
        if still := next(alike, None):
            wanted.remove(still)
            Item.objects.filter(pk=item.pk).update(place=still.place, owed_back=False)
            continue
        if not item.owed_back:
            lost[item.entry_id] = item.pk
        if item.handed_over_at:
            Item.objects.filter(pk=item.pk).update(owed_back=True)
        else:
            item.delete()
    won = Item.objects.bulk_create(Item(**one._asdict()) for one in wanted)
    _tell(event, mail.ITEM_LOST, lost)
    _tell(event, mail.ITEM, {one.entry_id: one.pk for one in won})
    first = event.bracket.rounds.get(number=1)
    tie_lots.keep(first, found.lots, instead_of=[winning_order.LOT, _TOP_SCORE_LOT])


def _tell(event: Event, kind: str, items: dict[int, int]) -> None:
    """One letter for each of these entry ids, whose occasion is an item."""
    told = mail.addressed(event.entries.filter(pk__in=list(items))) if items else ()
    mail.queue_for(kind, [(pk, position, items[pk]) for pk, position, _ in told])


def _find(event: Event, item_id: int) -> Item:
    item = Item.objects.filter(entry__event=event, pk=item_id).select_related("entry__user").first()
    if item is None:
        raise NotAllowedError("That prize is no longer theirs, or has come back. Look again.")
    return item


def hand_over(event_id: int, item_id: int, *, by: User) -> Item:
    with changing(event_id) as event:
        item = _find(event, item_id)
        if item.handed_over_at:
            advice = "Do not hand it over again."
            raise already_done("handed over", item.handed_over_by, item.handed_over_at, advice)
        if item.entry.user_id == by.pk:
            raise NotAllowedError("Another cashier must hand over your own prize.")
        item.handed_over_at, item.handed_over_by = clock.now(), by
        item.save()
        log.record(
            event, by, "Handed over a prize", player=item.entry.user, detail=item.description
        )
    return item


def take_back(event_id: int, item_id: int, *, by: User) -> Item:
    """It has come back to the desk: after a correction, or because it was marked by mistake."""
    with changing(event_id) as event:
        item = _find(event, item_id)
        if item.handed_over_at is None:
            raise NotAllowedError("That prize is at the desk already.")
        item.handed_over_at = item.handed_over_by = None
        item.save()
        if item.owed_back:
            Item.objects.filter(pk=item.pk).delete()
        log.record(event, by, "Took a prize back", player=item.entry.user, detail=item.description)
    return item
