"""Overall standings, with prizes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from django.db.models import BigIntegerField, Case, F, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.expressions import OrderBy
from django.db.models.functions import Coalesce

from accounts.models import User
from blackjack.chips import as_number, as_text
from blackjack.table.state import FORFEITS
from bracket.models import Berth, Entrant, Round
from bracket.rounds import player_facts
from tournaments.events import seat_text, structure
from tournaments.models import Event, Item
from tournaments.money import prize_pool, won_seats
from wallet import money

_FIELDS = ("pk", "number", "entry__place", "user", "user__name", "user__kind")
_WHOLE: Any = BigIntegerField()
_SCORED = Q(round__leaders__gt=0, place__isnull=False) & ~Q(out__in=FORFEITS)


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
    half_chips: int | None  # their score, if that round is a leaderboard
    attempts: int
    items: tuple[str, ...]
    has_public_profile: bool

    @property
    def score(self) -> str:
        return "" if self.half_chips is None else as_text(self.half_chips)


def items_first(entry: str) -> OrderBy:
    """Of equal places, whoever has the better item is listed first (E11)."""
    own = Item.objects.filter(entry=OuterRef(entry), owed_back=False, place__gt=Item.TOP_SCORE)
    return Subquery(own.values("place")[:1]).asc(nulls_last=True)


def in_order(event: Event) -> QuerySet[Entrant]:
    """Those without a place yet come first: who is still playing, then who got furthest."""
    entrants = event.bracket.entrants.all()
    if event.status == Event.Status.FINISHED:
        by_item = [items_first("entry")] if event.prizes else []
        return entrants.order_by("entry__place", *by_item, "number")
    latest = Berth.objects.filter(entrant=OuterRef("pk"), counts=True)
    # Of two attempts, one is still being played. On a leaderboard, the other is their score.
    within_round = Case(When(round__leaders=0, then=-F("pk")), default=F("pk"), output_field=_WHOLE)
    latest = latest.order_by("-round__number", *[within_round] * structure.is_sold(event))
    beaten = Case(
        When(_SCORED & ~Q(round__status=Round.Status.FINISHED), then=0),
        When(place__isnull=False, goes="", then=10_000),
        default=0,
    )
    at_table = Case(
        When(round__leaders=0, then=Coalesce("place", 0)), When(_SCORED, then=0), default=9
    )
    merits: list[Any] = [beaten - 10 * F("round__number") + at_table]
    if any(stage.get("leaders") for stage in event.stages):
        merits.append(Case(When(_SCORED, then=-F("half_chips")), default=0, output_field=_WHOLE))
    progress = [
        Case(When(entry__place=None, then=Subquery(latest.values(merit=merit)[:1])), default=0)
        for merit in merits
    ]
    return entrants.order_by(
        F("entry__place").asc(nulls_first=True),
        *(one.asc(nulls_last=True) for one in progress),
        "number",
    )


def rows(entrants: QuerySet[Entrant]) -> QuerySet[Entrant, Any]:
    return entrants.values_list(*_FIELDS, "user__has_public_profile")


def lines(
    event: Event, listed: Iterable[Sequence[Any]], *, everybody: bool = False
) -> list[StandingRow]:
    listed = list(listed)
    entrants = event.bracket.entrants.all()
    if not everybody:
        entrants = Entrant.objects.filter(pk__in=[row[0] for row in listed])
    judge, latest = event.judge(), player_facts.of_entrants(entrants)
    prizes = _prizes(event) if any(row[2] for row in listed) else {}
    scores, items = _scores(judge.layout.rounds, entrants), _items(event)
    found = []
    for pk, number, place, user, name, kind, has_public_profile in listed:
        facts = latest[pk]
        round_ = judge.layout.by_id[facts.round] if facts.round else None
        found.append(
            StandingRow(
                *(place, number, user, name, kind == User.Kind.BOT),
                round=round_.title if round_ else "",
                table_place=None if round_ and round_.leaders else facts.place,
                note=judge.verdict(facts).note,
                prize=prizes.get(user, 0) if place else 0,
                half_chips=scores.get((pk, facts.round or 0)),
                attempts=facts.attempts,
                items=tuple(items.get(user, ())),
                has_public_profile=has_public_profile,
            )
        )
    return found


def _scores(rounds: Sequence[Round], entrants: QuerySet[Entrant]) -> dict[tuple[int, int], int]:
    """By entrant id and round id."""
    boards = [one for one in rounds if one.leaders]
    best = Berth.objects.filter(_SCORED, round__in=boards, entrant__in=entrants, counts=True)
    found = best.values_list("entrant", "round", "half_chips")
    return {(entrant, round_id): score or 0 for entrant, round_id, score in found}


def _items(event: Event) -> dict[int, list[str]]:
    """By user id."""
    found = defaultdict(list)
    if event.status == Event.Status.FINISHED and (event.prizes or event.top_score_item):
        won = Item.objects.filter(entry__event=event, owed_back=False)
        for user, description in won.values_list("entry__user", "description"):
            found[user].append(description)
        seats = dict(won_seats.won_in(event).filter(overturned=False).values_list("holder", "slug"))
        names = seat_text.named(set(seats.values()))
        for user, slug in seats.items():
            found[user].append(f"A seat in {names[slug].name}")
    return found


def _prizes(event: Event) -> dict[int, int]:
    if event.status == Event.Status.FINISHED:
        return dict(event.entries.filter(prize__gt=0).values_list("user", "prize"))
    return prize_pool.prizes_due(event) if event.status == Event.Status.RUNNING else {}


def spreadsheet(event: Event) -> Iterator[Sequence[object]]:
    yield [
        *("Place", "Player", "Bot", "Last round", "Place at table", "Note", "Prize", "Currency"),
        *("Score", "Attempts", "Items"),
    ]
    currency, as_decimal = money.currency_code(), cache(money.as_decimal)
    for line in lines(event, rows(in_order(event)), everybody=True):
        bot, prize = "yes" if line.is_bot else "no", as_decimal(line.prize)
        yield [
            *(line.place, line.name, bot, line.round, line.table_place, line.note),
            *((prize, currency) if line.place else ("", "")),
            None if line.half_chips is None else as_number(line.half_chips),
            *(line.attempts, "; ".join(line.items)),
        ]
