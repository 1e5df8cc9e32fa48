"""What an event's pool comes to, and what each place wins of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import CharField, Exists, OuterRef, Q, QuerySet, Subquery, Sum, Value
from django.db.models.functions import Cast, Coalesce, Concat

from bracket.models import Berth
from core import bulk
from tournaments.events import targets, terms
from tournaments.models import AddOn, Entry, Event
from tournaments.money import deals, prizes, tenders
from wallet import ledger
from wallet.models import Account, Line, Transaction

_SALES = (*tenders.ENTRY_KINDS, Transaction.Kind.ADD_ON)


class PaidPlace(NamedTuple):
    place: int
    percent: str  # of what is left after the fixed amounts
    amount: int
    item: str = ""
    value: int = 0
    seat_in: str = ""
    seat_price: int = 0
    fixed: int = 0  # the part of the amount that is no share


def _sales(reference: object) -> QuerySet[Line]:
    """What players have put into that pool, and what has gone back to them."""
    pool = Line.objects.filter(
        account__kind=Account.Kind.POOL, account__user=None, account__reference=reference
    )
    return pool.filter(Q(transaction__kind__in=_SALES) | Q(transaction__reverses__kind__in=_SALES))


def takings(event: Event) -> int:
    """Buy-ins, and extras sold for the pool."""
    return ledger.total(_sales(event.reference))


def with_takings(events: QuerySet[Event]) -> QuerySet[Any]:
    """Adds `takings`."""
    sales = _sales(Concat(Value("event:"), Cast(OuterRef("pk"), CharField())))
    total = sales.values("account").annotate(total=Sum("amount")).values("total")
    return events.annotate(takings=Coalesce(Subquery(total), 0))


def pool(event: Event) -> int:
    return prizes.pool(takings(event), event.added, event.guarantee)


def pool_for(event: Event, attempts: int) -> int:
    """What it would be with so many. Those still to come or to pay count at the first buy-in."""
    holds_money = event.pk and event.status != Event.Status.CANCELLED
    sold = terms.attempts_sold(event) if holds_money else 0
    if sold and event.dealing.has_desk:
        sold -= terms.attempts(event).filter(tender=tenders.Tender.UNPAID).count()
    so_far, missing = (takings(event), attempts - sold) if 0 < sold <= attempts else (0, attempts)
    return prizes.pool(so_far + missing * event.buy_in, event.added, event.guarantee)


def prize_table(event: Event, attempts: int) -> list[PaidPlace]:
    paid, pool = priced_places(event, attempts)[:attempts], pool_for(event, attempts)
    amounts = prizes.prizes(pool, paid, range(1, len(paid) + 1), event.round_prizes_to)
    shares = sum(place.share for place in paid) or 1
    return [
        PaidPlace(
            index + 1,
            prizes.percent(round(one.share * prizes.WHOLE / shares)),
            amount,
            *one[2:],
            one.amount,
        )
        for index, (one, amount) in enumerate(zip(paid, amounts, strict=True))
    ]


def paid_places(event: Event) -> list[prizes.Place]:
    return priced_places(event, 0 if event.locked_prizes else terms.advertised_field(event))


def priced_places(event: Event, attempts: int) -> list[prizes.Place]:
    """A seat's event and price are locked with the prizes. Until then they are looked up."""
    paid = terms.paid_places(event, attempts)
    found = targets.of(event) if event.locked_prizes is None else {}
    return [
        one._replace(seat_in=target.slug, seat_price=target.cost)
        if (target := found.get(one.seat_in))
        else one
        for one in paid
    ]


class Contender(NamedTuple):
    user: int
    place: int  # Those who are still in count as sharing first.
    dealt: int | None


def contenders(event: Event) -> list[Contender]:
    """Those who may win, in order of entry, from the stored places."""
    may_win = terms.entrants(event).filter(entry__may_win=True).order_by("number")
    rows = bulk.fetch(may_win, "user", "entry__place")
    dealt = {one.user_id: one.dealt for one in _parties(event)}
    return [Contender(user, place or 1, dealt.get(user)) for user, place in rows]


def prizes_due(event: Event) -> dict[int, int]:
    """By user id."""
    return shared_out(event, contenders(event))


def shared_out(
    event: Event, among: Sequence[Contender], without: QuerySet[AddOn] | None = None
) -> dict[int, int]:
    """By user id. `without` are extras that will have left the pool by then."""
    total, places, dealt = (
        takings(event),
        [one.place for one in among],
        [one.dealt for one in among],
    )
    if without is not None:
        total -= ledger.total(
            _sales(event.reference).filter(transaction__pk__in=without.values("payment"))
        )
    total = prizes.pool(total, event.added, event.guarantee)
    has_a_deal = deals.stands(places, dealt)
    ranks = deals.parties_first(places, dealt) if has_a_deal else places
    amounts = prizes.prizes(total, paid_places(event), ranks, event.round_prizes_to)
    if has_a_deal:
        amounts = deals.settled(amounts, places, dealt, event.to_play_for or 0)
    return {one.user: amount for one, amount in zip(among, amounts, strict=True) if amount}


def _parties(event: Event) -> list[Entry]:
    """To its deal, unless a correction has taken one of them out of the final."""
    if event.to_play_for is None or event.status == Event.Status.CANCELLED:
        return []
    in_final = Berth.objects.filter(entrant=OuterRef("entrant"), round__is_final=True)
    found = event.entries.exclude(dealt=None).annotate(in_final=Exists(in_final))
    parties = list(found.select_related("user").order_by("-dealt", "position"))
    return list(parties) if all(one.in_final for one in parties) else []


def deal(event: Event) -> list[Entry]:
    """Its parties, the largest amount first, if there is one that stands."""
    if not (parties := [one for one in _parties(event) if one.may_win]):
        return []
    worst = max(one.place or 1 for one in parties)
    outsiders = terms.entered(event).filter(dealt=None, may_win=True)
    return [] if outsiders.filter(place__lt=worst).exists() else parties
