"""Finding a player, and the tables that they have played at."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Length
from django.http import QueryDict

from blackjack.chips import as_text
from blackjack.table.state import FORFEITS
from bracket.models import Berth, Entrant, Session
from bracket.rounds.player_standing import Verdict
from core.searching import fold
from tournaments.views.spectating import cards
from tournaments.views.spectating.overview import Overview

MOST_FOUND = 12


class Stop(NamedTuple):
    round: int
    table: int | None  # None for an attempt that waits for its session
    name: str
    place: int | None = None
    in_a_wildcard_seat: bool = False
    attempt: int | None = None  # if they have bought more than one
    score: str = ""  # on a leaderboard, where a place at the table means nothing
    is_bettered: bool = False
    left: str = ""  # how, if they forfeited an attempt or a score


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
    entrants = overview.event.bracket.entrants.select_related("user", "entry", "session")
    entrants = entrants.order_by("number")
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
        path = _path(overview, found[0], verdict)
        return Search(text, followed=found[0], path=path, verdict=verdict)
    return Search(text, tuple(found[:MOST_FOUND]), more=len(found) > MOST_FOUND)


def _path(overview: Overview, entrant: Entrant, verdict: Verdict) -> tuple[Stop, ...]:
    berths = entrant.berths.filter(round__in=list(overview.by_id)).select_related("match__session")
    stops = [_stop(overview, entrant, berth) for berth in berths.order_by("round__number", "pk")]
    session = entrant.session
    if session and verdict.session_id and session.status == Session.Status.WAITING:
        name = f"{overview.rounds[0].title}, {str(session).lower()}"
        attempt = entrant.attempts if entrant.attempts > 1 else None
        stops.append(Stop(1, None, name, attempt=attempt))
    return tuple(stops)


def _stop(overview: Overview, entrant: Entrant, berth: Berth) -> Stop:
    round_, match = overview.by_id[berth.round_id], berth.match
    is_scored = bool(round_.leaders and not match.session.playoff)
    has_score = is_scored and match.finished and berth.out not in FORFEITS
    is_forfeit = (is_scored or round_.is_sold) and berth.out in FORFEITS
    return Stop(
        round_.number,
        match.number,
        cards.full_name(overview, round_, match.session, match.spot),
        place=None if is_scored or is_forfeit else berth.place,
        in_a_wildcard_seat=berth.route == Berth.Route.WILDCARD_SEAT,
        attempt=berth.attempt if round_.number == 1 and entrant.attempts > 1 else None,
        score=as_text(berth.half_chips or 0) if has_score else "",
        is_bettered=has_score and not berth.counts,
        left=overview.judge.way_out(berth.out).label if is_forfeit else "",
    )
