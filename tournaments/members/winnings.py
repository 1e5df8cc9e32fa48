"""Each winner's total for a year, for a room that must report it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import Any

from django.db.models import Aggregate, Count, F, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts import member_records
from accounts.models import User
from accounts.zones import site_zone
from core import bulk
from tournaments.models import Attempt, Entry, Event, Item, Season, WonSeat
from tournaments.money.tenders import OWN_MONEY
from wallet.money import as_decimal, currency_code

HEADINGS = (
    *("Name", "Public name", "Member number", "Date of birth", "Email", "Phone", "ID checked"),
    *("Events won in", "Prize money", "Stated value of items", "Price of seats", "Total won"),
    *("Paid for entries", "Currency"),
)
# A seat that came to nothing was no gain.
_KEPT = (WonSeat.Status.HELD, WonSeat.Status.USED, WonSeat.Status.PAID)


def years() -> list[int]:
    """In which an event has finished or a season has ended, the latest first."""
    ended = (Event.objects.filter(status=Event.Status.FINISHED), Season.objects.all())
    starts = [rows.datetimes("ended_at", "year", tzinfo=site_zone()) for rows in ended]
    return sorted({one.year for one in chain(*starts)}, reverse=True)


def _ended_in(year: int) -> Q:
    start, end = (datetime(one, 1, 1, tzinfo=site_zone()) for one in (year, year + 1))
    return Q(ended_at__gte=start, ended_at__lt=end)


def _entries(year: int) -> QuerySet[Entry]:
    events = Event.objects.filter(_ended_in(year), status=Event.Status.FINISHED)
    return Entry.objects.filter(event__in=events).exclude(user__kind=User.Kind.BOT)


def _seats(year: int) -> QuerySet[WonSeat]:
    won = Q(entry__in=_entries(year)) | Q(season__in=Season.objects.filter(_ended_in(year)))
    return WonSeat.objects.filter(won, status__in=_KEPT)


def _by_person(rows: QuerySet[Any], user: str, amount: Aggregate) -> Counter[int]:
    """An entry that stayed with a merged record counts for the person."""
    people = rows.annotate(person=Coalesce(f"{user}__merged_into", user)).values_list("person")
    return Counter({key: int(total) for key, total in people.annotate(total=amount).order_by()})


def as_rows(year: int, by: User) -> Iterator[Sequence[object]]:
    """By the day that each event ended, in the site's time zone. The largest total comes first."""
    member_records.record(None, by, f"Exported the winnings of {year}.")
    entries = _entries(year)
    items = Item.objects.filter(entry__in=entries, owed_back=False)
    seats = _seats(year)
    in_kind = Q(pk__in=items.values("entry")) | Q(pk__in=seats.values("entry"))
    won = entries.filter(Q(prize__gt=0) | in_kind)
    bought = Attempt.objects.filter(entry__in=entries, tender__in=OWN_MONEY)
    events = _by_person(won, "user", Count("event", distinct=True))
    money = _by_person(won, "user", Sum("prize"))
    values = _by_person(items, "entry__user", Sum("value"))
    paid = _by_person(bought, "entry__user", Sum(F("buy_in") + F("fee")))
    prices = _by_person(seats, "holder", Sum("price"))
    totals = money + values + prices
    yield HEADINGS
    for keys in bulk.batches(sorted({*events, *prices}, key=lambda key: (-totals[key], key))):
        users = User.objects.in_bulk(keys)
        for key in keys:
            amounts = [as_decimal(sums[key]) for sums in (money, values, prices, totals, paid)]
            yield [*_details(users[key]), events[key], *amounts, currency_code()]


def _details(user: User) -> list[object]:
    checked = user.id_checked_at and timezone.localdate(user.id_checked_at, site_zone())
    born = user.born if user.is_walk_in else None  # A player gave theirs to the site alone.
    return [user.desk_name, user.name, user.member_number, born, user.email, user.phone, checked]
