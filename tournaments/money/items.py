"""Prizes that are no money: who has won each, and handing it over (E10, E11)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from accounts.models import User
from blackjack.lots import Candidate
from blackjack.table.state import FORFEITS
from bracket.models import Berth, Round
from bracket.rounds import advancing, tie_lots
from core import bulk, clock
from core.errors import NotAllowedError
from tournaments.events import terms
from tournaments.models import Event, Item
from tournaments.money import prize_pool
from tournaments.outbox import mail
from tournaments.running.locking import changing
from tournaments.staff import log
from wallet.rules import already_done

_ITEMS_LOT, _TOP_SCORE_LOT = "items", "top-score"


class Won(NamedTuple):
    entry_id: int
    place: int
    description: str
    value: int = 0


class Due(NamedTuple):
    items: list[Won]
    lots: list[tie_lots.Drawn]  # both of the first round, whose seed is sure to be public


def due(event: Event) -> Due:
    """From the stored places."""
    paid, found = prize_pool.paid_places(event), Due([], [])
    if not (event.top_score_item or any(place.item for place in paid)):
        return found
    first = event.bracket.rounds.get(number=1)
    may_win = terms.entrants(event).filter(entry__may_win=True)
    winners = {row[0]: row[1:] for row in bulk.fetch(may_win, "number", "entry", "entry__place")}
    last = max((number for number, place in enumerate(paid, start=1) if place.item), default=0)
    places = {number: place or 1 for number, (_, place) in winners.items()}
    worst = sorted(places.values())[:last][-1:]
    lot = _in_order(first, {one: place for one, place in places.items() if [place] <= worst})
    things = defaultdict(set)
    for position, one in enumerate(lot.order):
        place = paid[position] if position < len(paid) else None
        things[one.rank].add((place and place.item) or "")
        if place and place.item:
            found.items.append(Won(winners[one.id][0], position + 1, place.item, place.value))
    if any(len(own) > 1 for own in things.values()):
        found.lots.append(lot)
    if event.top_score_item and (top := _top_score(first, list(winners))):
        found.items.append(Won(winners[top.chosen[0]][0], Item.TOP_SCORE, event.top_score_item))
        found.lots.extend([top] * top.splits_equals)
    return found


def _in_order(first: Round, places: dict[int, int]) -> tie_lots.Drawn:
    """Among equal places, the larger final stack goes first, and then the lot decides."""
    berths = Berth.objects.filter(round__bracket=first.bracket_id, counts=True)
    rows = bulk.fetch(berths.order_by("round__number"), "entrant__number", "half_chips")
    stacks = {number: chips or 0 for number, chips in rows if number in places}
    merits = {number: (place, -stacks.get(number, 0)) for number, place in places.items()}
    candidates = [Candidate(*pair) for pair in advancing.shared_places(merits).items()]
    return tie_lots.draw(first, _ITEMS_LOT, "The order for prizes that cannot be split", candidates)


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
    tie_lots.keep(first, found.lots, instead_of=[_ITEMS_LOT, _TOP_SCORE_LOT])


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
