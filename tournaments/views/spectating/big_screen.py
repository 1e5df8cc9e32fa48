"""What the big screen shows. Nobody stands by to turn its pages, so the clock does."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator

from bracket.models import Round
from bracket.rounds import feeders
from core import clock
from tournaments.views.spectating import cards, draw_display
from tournaments.views.spectating.leaderboard import Leaderboard
from tournaments.views.spectating.overview import Overview, Tally
from tournaments.views.spectating.room import Room

T = TypeVar("T")
Shown = dict[str, Any]

TABLES_A_PAGE = 8
TABLES_BESIDE_SCORES = 4
SCORES_A_PAGE = 10
SCORES_UNDER_THE_CUT = 2
MOST_SCORES = 100
MILLISECONDS_A_PAGE = 12_000


def contents(overview: Overview) -> Shown:
    draw = overview.draw_on_now
    if draw and draw.held_at:
        parts = [_tickets(draw_display.DrawDisplay(draw, overview.judge))]
    else:
        scores = _scores(overview.leaderboard) if overview.leaderboard else {}
        parts = [scores, _tables(overview, TABLES_BESIDE_SCORES if scores else TABLES_A_PAGE)]
    shown = {name: value for part in parts for name, value in part.items()}
    moments = [overview.changes_at, *(part.get("changes_at") for part in parts)]
    moments += [card.timer_ends_at for card in shown.get("cards", ()) if not card.time_is_up]
    changes_at = min(filter(None, moments), default=None)
    return shown | {"overview": overview, "draw": draw, "changes_at": changes_at}


def _tickets(held: draw_display.DrawDisplay) -> Shown:
    if not held.over:
        return {"display": held, "slots": held.slots()[1], "changes_at": held.next_ticket_at}
    pages = Paginator(range(held.draw.seats), draw_display.TICKETS_A_PAGE)
    number, turns_at = _turn_now(pages.page_range)
    return {"display": held, "slots": held.slots(number)[1], "changes_at": turns_at}


def _scores(leaderboard: Leaderboard) -> Shown:
    wanted = max(SCORES_A_PAGE, leaderboard.inside + SCORES_UNDER_THE_CUT)
    count = min(wanted, leaderboard.cut.scores, MOST_SCORES)
    if not count:
        return {}
    page, turns_at = page_now(count, SCORES_A_PAGE + SCORES_UNDER_THE_CUT)
    return {"leaderboard": leaderboard, "scores": leaderboard.rows(page), "changes_at": turns_at}


def _tables(overview: Overview, most: int) -> Shown:
    draw, round_ = overview.draw_on_now, overview.latest_seated
    if draw:  # Its holders may sit in two rounds.
        return _whole_rounds(overview, feeders.feeders(draw.round, overview.rounds), most)
    if overview.programme.takes_turns:
        return _room(Room(overview), most)
    return _whole_rounds(overview, [round_], most) if round_ and not round_.leaders else {}


def _room(room: Room, most: int) -> Shown:
    shown: Shown = {"queue": room.queue}
    if not len(room):
        return shown
    page, turns_at = page_now(len(room), most)
    return shown | {"cards": room.cards(page), "page": page, "changes_at": turns_at}


def _whole_rounds(overview: Overview, rounds: Sequence[Round], most: int) -> Shown:
    pages = [
        (round_, page)
        for round_ in rounds
        for page in Paginator(range(overview.tallies.get(round_.pk, Tally()).tables), most)
        if page.paginator.count
    ]
    if not pages:
        return {}
    (round_, page), turns_at = _turn_now(pages)
    wanted = {round_.pk: range(page.start_index(), page.end_index() + 1)}
    return {
        "cards": cards.load(overview, cards.numbered(wanted)),
        "column": {"number": round_.number, "title": round_.title, "is_final": round_.is_final},
        "page": page,
        "changes_at": turns_at,
    }


def page_now(count: int, most: int) -> tuple[Page[int], datetime | None]:
    """Of the fewest pages that hold so many, filled evenly."""
    pages = Paginator(range(count), -(-count // -(-count // most)))
    number, turns_at = _turn_now(pages.page_range)
    return pages.page(number), turns_at


def _turn_now(pages: Sequence[T]) -> tuple[T, datetime | None]:
    """The page whose turn it is, and when that ends."""
    turn = clock.milliseconds() // MILLISECONDS_A_PAGE
    ends_at = clock.from_milliseconds((turn + 1) * MILLISECONDS_A_PAGE)
    return pages[turn % len(pages)], ends_at if len(pages) > 1 else None
