"""Finding a player, and the tables that they have played at."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Length
from django.http import QueryDict

from bracket.models import Berth, Entrant
from bracket.rounds.player_standing import Verdict
from core.searching import fold
from tournaments.views.spectating import cards
from tournaments.views.spectating.overview import Overview

MOST_FOUND = 12


class Stop(NamedTuple):
    round: int
    table: int
    name: str
    place: int | None
    in_a_wildcard_seat: bool


class Search(NamedTuple):
    text: str = ""
    found: tuple[Entrant, ...] = ()  # to choose from, when the text fits several
    more: bool = False
    followed: Entrant | None = None
    path: tuple[Stop, ...] = ()
    verdict: Verdict | None = None


def number_in(query: QueryDict, name: str) -> int | None:
    text = query.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 8 else None


def text_in(query: QueryDict) -> str:
    return " ".join("".join(filter(str.isprintable, query.get("q", "")[:200])).split())


def named(entrants: QuerySet[Entrant], text: str) -> QuerySet[Entrant]:
    return entrants.filter(user__name__icontains=text)


def search(overview: Overview, query: QueryDict) -> Search:
    """`player` names an entrant by number; `q` is all or part of a name."""
    entrants = overview.event.bracket.entrants.select_related("user", "entry").order_by("number")
    text, number = text_in(query), number_in(query, "player")
    if number is not None:
        found = list(entrants.filter(number=number))
    elif text:
        # Shortest first, so that a name typed in full is among them.
        shortest = named(entrants, text).order_by(Length("user__name"), "number")
        found = list(shortest[: MOST_FOUND + 1])
        found = [one for one in found if fold(one.user.name) == fold(text)] or found
    else:
        return Search()
    if len(found) == 1:
        verdict = overview.judge.of_entrant(found[0].pk)
        return Search(text, followed=found[0], path=_path(overview, found[0]), verdict=verdict)
    return Search(text, tuple(found[:MOST_FOUND]), more=len(found) > MOST_FOUND)


def _path(overview: Overview, entrant: Entrant) -> tuple[Stop, ...]:
    berths = entrant.berths.filter(round__in=list(overview.by_id))
    stops = []
    for round_id, table, place, route in berths.values_list(
        "round", "match__number", "place", "route"
    ):
        round_ = overview.by_id[round_id]
        name = cards.table_name(round_, table)
        stops.append(Stop(round_.number, table, name, place, route == Berth.Route.WILDCARD_SEAT))
    return tuple(sorted(stops))
