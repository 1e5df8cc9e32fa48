"""A season's table, worked out from the places in its finished events. Nothing here writes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from accounts.models import User
from blackjack import lots
from blackjack.proofs import header
from blackjack.randomness import Stream
from bracket.rounds.tie_lots import Drawn
from core import bulk
from core.errors import NotAllowedError
from tournaments.models import Entry, Event, Season
from tournaments.seasons import scoring

LOT = "season-seats"
_NO_RESULT = float("inf")


class Result(NamedTuple):
    entry: int
    event: int
    place: int
    field: int
    hundredths: int

    @property
    def points(self) -> Decimal:
        return scoring.as_number(self.hundredths)


@dataclass
class Row:
    user_id: int
    is_bot: bool
    results: list[Result]  # the most points first
    counted: int  # so many of them make up the total
    rank: int = 0

    @cached_property
    def hundredths(self) -> int:
        return sum(one.hundredths for one in self.results[: self.counted])

    @property
    def points(self) -> Decimal:
        return scoring.as_number(self.hundredths)

    @property
    def wins(self) -> int:
        return sum(one.place == 1 for one in self.results)

    @property
    def number(self) -> int:
        """In the lot: that of their first entry, which says nothing of who they are."""
        return min(one.entry for one in self.results)

    @cached_property
    def merit(self) -> tuple[float, ...]:
        """Lower is better: most points, then most first places, then most seconds, and so on."""
        return (-self.hundredths, *sorted(one.place for one in self.results), _NO_RESULT)


def scoring_of(season: Season) -> scoring.Scoring:
    return scoring.Scoring(season.points, season.formula, season.for_playing)


def events(season: Season) -> QuerySet[Event]:
    """Those that the public may see, in order."""
    published = season.events.filter(private=False).exclude(status=Event.Status.DRAFT)
    return published.order_by("starts_at", "pk")


def listed() -> QuerySet[Season]:
    """Those with a public event, the latest that go on first. Each has `played`, a count."""
    public = Event.objects.filter(season=OuterRef("slug"), private=False)
    finished = public.filter(status=Event.Status.FINISHED).values("season")
    played = Subquery(finished.annotate(count=Count("pk")).values("count"))
    seasons = Season.objects.filter(Exists(public.exclude(status=Event.Status.DRAFT)))
    counted = seasons.annotate(played=Coalesce(played, 0))
    return counted.order_by(F("ended_at").desc(nulls_first=True), "-pk")


def _results(season: Season) -> dict[tuple[int, bool], list[Result]]:
    """By user id, and whether that is a bot."""
    finished = events(season).filter(status=Event.Status.FINISHED)
    placed = Entry.objects.filter(event__in=finished, status=Entry.Status.ENTERED, place__gt=0)
    columns = ("pk", "event", "place", "may_win", "user", "user__kind", "user__merged_into")
    rows = bulk.fetch(placed, *columns)
    fields = Counter(row[1] for row in rows)
    sharing = Counter((event, place) for _, event, place, may_win, *_ in rows if may_win)
    terms, found = scoring_of(season), defaultdict(list)
    for pk, event, place, may_win, user, kind, merged_into in rows:
        if may_win and not merged_into:  # A duplicate keeps the worse of two results in one event.
            points = scoring.points(terms, place, fields[event], sharing[event, place])
            found[user, kind == "bot"].append(Result(pk, event, place, fields[event], points))
    return found


def rows(season: Season) -> list[Row]:
    """The leader first. Those whom nothing parts share a rank."""
    found = [
        Row(
            *(user, is_bot, sorted(own, key=lambda one: (-one.hundredths, one.place, one.entry))),
            counted=min(len(own), season.best or len(own)),
        )
        for (user, is_bot), own in _results(season).items()
    ]
    found.sort(key=lambda row: (row.merit, row.number))
    for rank, row in enumerate(found, start=1):
        above = found[rank - 2]
        row.rank = above.rank if rank > 1 and above.merit == row.merit else rank
    return found


class Cut(NamedTuple):
    """Who gets the seats in the final, as the table stands."""

    sure: list[Row]
    tied: list[Row]  # for the last seats
    open_seats: int  # so many of the tied get one


def _closed(season: Season) -> set[int]:
    """Not those who have closed their account since its end, whose seats were theirs by then."""
    closed = Entry.objects.filter(event__season=season, user__closed_at__isnull=False)
    if season.ended_at:
        closed = closed.filter(user__closed_at__lt=season.ended_at)
    return set(closed.values_list("user", flat=True))


def cut(season: Season, table: Sequence[Row]) -> Cut:
    """Bots, closed accounts and those with no points are passed over."""
    seats, sure = season.seats if season.final_id else 0, list[Row]()
    gone = _closed(season) if seats else set()
    people = (row for row in table if row.hundredths and not (row.is_bot or row.user_id in gone))
    for _, equals in groupby(people, lambda row: row.rank):
        tied, left = list(equals), seats - len(sure)
        if len(tied) > left:
            return Cut(sure, tied if left else [], left)
        sure += tied
    return Cut(sure, [], 0)


def _draw(season: Season, found: Cut) -> Drawn:
    candidates = [lots.Candidate(row.number, row.rank) for row in found.tied]
    order = lots.draw_order(Stream(bytes.fromhex(season.seed), LOT), candidates)
    return Drawn(LOT, "The last seats in the final", season.seed, order, found.open_seats)


def seated(season: Season, found: Cut) -> list[Row]:
    """Only for a season that has ended, since it gives the lot away."""
    chosen = _draw(season, found).chosen
    return found.sure + [row for row in found.tied if row.number in chosen]


def lot_proof(season: Season) -> dict[str, Any]:
    found = cut(season, rows(season))
    if not (season.ended_at and found.tied):
        raise NotAllowedError("No lot has been drawn for this season.")
    drawn, seed = _draw(season, found), bytes.fromhex(season.seed)
    people = User.objects.in_bulk([row.user_id for row in found.tied])
    names = {row.number: people[row.user_id].name for row in found.tied}
    candidates = sorted(drawn.order)
    key = lots.lot_key(seed, LOT, drawn.seats, candidates)
    return header("lot", f"{season.name}: {drawn.title}", seed, key) | {
        "label": LOT,
        "seats": drawn.seats,
        "players": [one._asdict() | {"name": names[one.id]} for one in candidates],
        "order": [one.id for one in drawn.order],
        "chosen": drawn.chosen,
    }
