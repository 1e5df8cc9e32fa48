"""Where a round's players come from."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from blackjack import lots
from blackjack.randomness import Stream
from bracket.models import Arrivals, Berth, Round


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


def arrivals_of(round_: Round) -> list[lots.Arrival]:
    rows = Arrivals.objects.filter(round=round_).values_list("rows", flat=True).first()
    return [lots.Arrival(*row) for row in rows or ()]


def lot(round_: Round, label: str) -> Stream:
    """For the small things decided by lot in a round. Anybody can repeat it once it is seated."""
    return Stream(round_.seed_bytes, label)
