"""Where a round's players come from."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from blackjack import lots
from bracket.models import Arrivals, Berth, Round, Session
from bracket.rounds import advancing
from core import bulk


def feeders(round_: Round, rounds: Sequence[Round] | None = None) -> list[Round]:
    """The round before; and the one before that too, across wildcard games."""
    earlier = (rounds or list(round_.bracket.rounds.all()))[: round_.number - 1]
    return list(earlier[-2:] if earlier and earlier[-1].wildcard_games else earlier[-1:])


def destination(played: Round, goes: str | None, rounds: Sequence[Round]) -> Round | None:
    """The round in which a place at one of this round's tables has earned a seat."""
    later = rounds[played.number :]
    if goes == Berth.Goes.WILDCARD_GAME:
        return later[0]
    return next((one for one in later if not one.wildcard_games), None) if goes else None


def qualified(round_: Round) -> QuerySet[Berth]:
    """The berths that earned a seat in this round by their place."""
    goes = Berth.Goes.WILDCARD_GAME if round_.wildcard_games else Berth.Goes.ON
    return Berth.objects.filter(round__in=feeders(round_), goes=goes)


def hopefuls(round_: Round) -> QuerySet[Berth]:
    """Those who have no further seat, and may take one of this round's wildcard seats (B7)."""
    seated_since = Q(led_to__round__number__lt=round_.number)
    return (
        Berth.objects.filter(round__in=feeders(round_), tickets__gt=0)
        .filter(entrant__disqualified=False, entrant__withdrawn=False)
        .exclude(seated_since)
        .order_by("entrant__number")
    )


def holders(round_: Round) -> list[lots.Holder]:
    """Its hopefuls as they stand now, each with their tickets for its draw."""
    of_entrant = (
        "entrant__number",
        "entrant__value",
        "entrant__attempts",
        "entrant__extra_tickets",
    )
    return [
        lots.Holder(number, value, advancing.tickets(round_.tickets, by_place, attempts, extra))
        for number, value, attempts, extra, by_place in bulk.fetch(
            hopefuls(round_), *of_entrant, "tickets"
        )
    ]


def wildcard_seats(round_: Round) -> int:
    """One that is filled up has as many as the rounds before it have left open (E6)."""
    if not round_.seats:
        return round_.drawn
    return max(0, min(round_.seats - qualified(round_).count(), hopefuls(round_).count()))


def arrivals_of(session: Session) -> list[lots.Arrival]:
    rows = Arrivals.objects.filter(session=session).values_list("rows", flat=True).first()
    return [lots.Arrival(*row) for row in rows or ()]
