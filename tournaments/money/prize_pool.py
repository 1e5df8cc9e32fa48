"""What an event's pool comes to, and what each place wins of it."""

from typing import NamedTuple

from core import bulk
from tournaments.events import terms
from tournaments.models import Event
from tournaments.money import prizes


class PaidPlace(NamedTuple):
    place: int
    percent: str
    amount: int


def pool(event: Event, entrants: int) -> int:
    return prizes.pool(entrants, event.buy_in, event.guarantee)


def shares(event: Event, entrants: int) -> list[int]:
    return list(event.locked_shares or event.shares or prizes.default_shares(entrants))


def prize_table(event: Event, entrants: int) -> list[PaidPlace]:
    paid = shares(event, entrants)[:entrants]
    amounts = prizes.prizes(pool(event, entrants), paid, range(1, len(paid) + 1))
    return [
        PaidPlace(index + 1, prizes.percent(round(share * prizes.WHOLE / sum(paid))), amount)
        for index, (share, amount) in enumerate(zip(paid, amounts, strict=True))
    ]


def prizes_due(event: Event) -> dict[int, int]:
    """By user id, from the stored places. Those who are still in count as sharing first."""
    field = terms.entered(event).count()
    may_win = terms.entrants(event).filter(entry__may_win=True).order_by("number")
    winners = bulk.fetch(may_win, "user", "entry__place")
    places = [place or 1 for _, place in winners]
    amounts = prizes.prizes(pool(event, field), shares(event, field), places)
    return {user: amount for (user, _), amount in zip(winners, amounts, strict=True) if amount}
