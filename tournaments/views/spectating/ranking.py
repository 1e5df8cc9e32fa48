"""Overall standings, with prizes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Case, F, OuterRef, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from accounts.models import User
from bracket.models import Berth, Entrant
from bracket.rounds import player_facts
from tournaments.models import Event
from tournaments.money import prize_pool
from wallet import money

_FIELDS = ("pk", "number", "entry__place", "user", "user__name", "user__kind")


class StandingRow(NamedTuple):
    place: int | None
    entrant: int
    user_id: int
    name: str
    is_bot: bool
    round: str  # the last one reached
    table_place: int | None
    note: str
    prize: int


def in_order(event: Event) -> QuerySet[Entrant]:
    """Those without a place yet come first: who is still playing, then who got furthest."""
    entrants = event.bracket.entrants.all()
    if event.status == Event.Status.FINISHED:
        return entrants.order_by("entry__place", "number")
    beaten = Case(When(place__isnull=False, goes="", then=10_000), default=0)
    latest = Berth.objects.filter(entrant=OuterRef("pk")).order_by("-round__number")
    merit = latest.annotate(merit=beaten - 10 * F("round__number") + Coalesce("place", 0))
    progress = Case(When(entry__place=None, then=Subquery(merit.values("merit")[:1])), default=0)
    return entrants.order_by(
        F("entry__place").asc(nulls_first=True), progress.asc(nulls_last=True), "number"
    )


def rows(entrants: QuerySet[Entrant]) -> QuerySet[Entrant, Any]:
    return entrants.values_list(*_FIELDS)


def lines(
    event: Event, listed: Iterable[Sequence[Any]], *, everybody: bool = False
) -> list[StandingRow]:
    listed = list(listed)
    entrants = event.bracket.entrants.all()
    if not everybody:
        entrants = Entrant.objects.filter(pk__in=[row[0] for row in listed])
    judge, latest = event.judge(), player_facts.of_entrants(entrants)
    prizes = _prizes(event) if any(row[2] for row in listed) else {}
    found = []
    for pk, number, place, user, name, kind in listed:
        facts = latest[pk]
        title = judge.layout.by_id[facts.round].title if facts.round else ""
        prize = prizes.get(user, 0) if place else 0
        is_bot, note = kind == User.Kind.BOT, judge.verdict(facts).note
        found.append(
            StandingRow(place, number, user, name, is_bot, title, facts.place, note, prize)
        )
    return found


def _prizes(event: Event) -> dict[int, int]:
    if event.status == Event.Status.FINISHED:
        return dict(event.entries.filter(prize__gt=0).values_list("user", "prize"))
    return prize_pool.prizes_due(event) if event.status == Event.Status.RUNNING else {}


def spreadsheet(event: Event) -> Iterator[Sequence[object]]:
    yield ["Place", "Player", "Bot", "Last round", "Place at table", "Note", "Prize", "Currency"]
    currency, as_decimal = money.currency_code(), cache(money.as_decimal)
    for line in lines(event, rows(in_order(event)), everybody=True):
        bot, prize = "yes" if line.is_bot else "no", as_decimal(line.prize)
        yield [
            *(line.place, line.name, bot, line.round, line.table_place, line.note),
            *((prize, currency) if line.place else ("", "")),
        ]
