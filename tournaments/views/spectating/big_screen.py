"""What the big screen shows. Nobody stands by to turn its pages, so the clock does."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypeVar

from django.core.paginator import Paginator

from bracket.models import Round
from bracket.rounds import feeders
from core import clock
from tournaments.views.spectating import cards, draw_display
from tournaments.views.spectating.overview import Overview, Tally

T = TypeVar("T")

TABLES_A_PAGE = 8
MILLISECONDS_A_PAGE = 12_000


def contents(overview: Overview) -> dict[str, Any]:
    draw, round_ = overview.draw_on_now, overview.latest_seated
    shown: dict[str, Any] = {"overview": overview, "draw": draw}
    if draw and draw.held_at:
        return shown | _tickets(draw_display.DrawDisplay(draw, overview.judge))
    if draw:  # Its holders may sit in two rounds.
        return shown | _tables(overview, feeders.feeders(draw.round, overview.rounds))
    return shown | _tables(overview, [round_]) if round_ else shown


def _tickets(held: draw_display.DrawDisplay) -> dict[str, Any]:
    if not held.over:
        return {"display": held, "slots": held.slots()[1], "changes_at": held.next_ticket_at}
    pages = Paginator(range(held.draw.seats), draw_display.TICKETS_A_PAGE)
    number, turns_at = _turn_now(pages.page_range)
    return {"display": held, "slots": held.slots(number)[1], "changes_at": turns_at}


def _tables(overview: Overview, rounds: Sequence[Round]) -> dict[str, Any]:
    pages = [
        (round_, page)
        for round_ in rounds
        for page in Paginator(range(overview.tallies.get(round_.pk, Tally()).tables), TABLES_A_PAGE)
        if page.paginator.count
    ]
    if not pages:
        return {}
    (round_, page), turns_at = _turn_now(pages)
    wanted = {round_.pk: range(page.start_index(), page.end_index() + 1)}
    return {
        "cards": cards.load(overview.judge, wanted)[round_.pk],
        "column": {"number": round_.number, "title": round_.title, "is_final": round_.is_final},
        "page": page,
        "changes_at": turns_at,
    }


def _turn_now(pages: Sequence[T]) -> tuple[T, datetime | None]:
    """The page whose turn it is, and when that ends."""
    turn = clock.milliseconds() // MILLISECONDS_A_PAGE
    ends_at = clock.from_milliseconds((turn + 1) * MILLISECONDS_A_PAGE)
    return pages[turn % len(pages)], ends_at if len(pages) > 1 else None
