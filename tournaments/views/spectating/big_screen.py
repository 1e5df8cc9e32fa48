"""What the big screen shows. Nobody stands by to turn its pages, so the clock does."""

from datetime import datetime
from typing import Any

from django.core.paginator import Page, Paginator

from bracket.models import Round
from core import clock
from tournaments.views.spectating import cards, draw_display
from tournaments.views.spectating.overview import Overview, Tally

TABLES_A_PAGE = 8
MILLISECONDS_A_PAGE = 12_000


def contents(overview: Overview) -> dict[str, Any]:
    draw, round_ = overview.draw_on_now, overview.latest_seated
    shown: dict[str, Any] = {"overview": overview, "draw": draw}
    if draw and draw.held_at:
        return shown | _tickets(draw_display.DrawDisplay(draw))
    return shown | _tables(overview, round_) if round_ else shown


def _tickets(held: draw_display.DrawDisplay) -> dict[str, Any]:
    if not held.over:
        return {"display": held, "slots": held.slots()[1], "changes_at": held.next_ticket_at}
    page, turns_at = _page_now(held.draw.seats, draw_display.TICKETS_A_PAGE)
    return {"display": held, "slots": held.slots(page.number)[1], "changes_at": turns_at}


def _tables(overview: Overview, round_: Round) -> dict[str, Any]:
    page, turns_at = _page_now(overview.tallies.get(round_.pk, Tally()).tables, TABLES_A_PAGE)
    wanted = {round_.pk: range(page.start_index(), page.end_index() + 1)}
    return {
        "cards": cards.load(overview.by_id, wanted, stopped=overview.event.has_ended)[round_.pk],
        "column": {
            "number": round_.number,
            "title": round_.title,
            "is_final": round_.is_final,
            "shows_tickets": overview.draw_on_now is not None,
        },
        "page": page,
        "changes_at": turns_at,
    }


def _page_now(items: int, each: int) -> tuple[Page[int], datetime | None]:
    """The page whose turn it is, and when that ends."""
    turn, pages = clock.milliseconds() // MILLISECONDS_A_PAGE, Paginator(range(items), each)
    ends_at = clock.from_milliseconds((turn + 1) * MILLISECONDS_A_PAGE)
    return pages.page(turn % pages.num_pages + 1), ends_at if pages.num_pages > 1 else None
