"""What an event's pool comes to, and what each place wins of it."""

from typing import Any, NamedTuple

from django.db.models import CharField, OuterRef, Q, QuerySet, Subquery, Sum, Value
from django.db.models.functions import Cast, Coalesce, Concat

from core import bulk
from tournaments.events import targets, terms
from tournaments.models import Event
from tournaments.money import prizes, tenders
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
    """What it would be with so many. Those still to come or to pay are counted at the first buy-in."""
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


def prizes_due(event: Event) -> dict[int, int]:
    """By user id, from the stored places. Those who are still in count as sharing first."""
    may_win = terms.entrants(event).filter(entry__may_win=True).order_by("number")
    winners = bulk.fetch(may_win, "user", "entry__place")
    places = [place or 1 for _, place in winners]
    amounts = prizes.prizes(pool(event), paid_places(event), places, event.round_prizes_to)
    return {user: amount for (user, _), amount in zip(winners, amounts, strict=True) if amount}
