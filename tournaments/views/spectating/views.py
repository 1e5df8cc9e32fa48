"""The bracket in its three forms, the standings, and the draws."""

from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from bracket.models import Draw
from core.spreadsheets import csv_response
from tournaments.events.access import INVITATION_PARAMETER, visible_event
from tournaments.models import Event
from tournaments.views.spectating import big_screen, board, downloads, following, ranking
from tournaments.views.spectating.draw_display import DrawDisplay
from tournaments.views.spectating.overview import Overview

STANDINGS_A_PAGE = 100


@require_safe
def bracket(request: HttpRequest, slug: str) -> HttpResponse:
    event = visible_event(request, slug)
    context = _bracket(request, event, {}) | {"embed_url": _embed_url(request, event)}
    return render(request, "spectating/bracket.html", context)


@require_safe
@xframe_options_exempt
def embed(request: HttpRequest, slug: str) -> HttpResponse:
    """A frame gets no cookies, so only its address can hold an invitation."""
    published = Event.objects.exclude(status=Event.Status.DRAFT).select_related("bracket")
    event = get_object_or_404(published, slug=slug)
    kept = {INVITATION_PARAMETER: event.invitation} if event.private else {}
    if kept and not constant_time_compare(
        request.GET.get(INVITATION_PARAMETER, ""), event.invitation
    ):
        raise Http404("There is no such event.")
    return render(request, "spectating/embed.html", _bracket(request, event, kept))


def _bracket(request: HttpRequest, event: Event, kept: dict[str, str]) -> dict[str, Any]:
    overview = Overview(event)
    search = following.search(overview, request.GET)
    built = board.build(overview, request.GET, search, kept)
    return {
        "event": event,
        "overview": overview,
        "search": search,
        "board": built,
        "board_html": board.as_html(built),
    }


def _embed_url(request: HttpRequest, event: Event) -> str:
    """Empty for somebody who may see a private event, but was not given its invitation."""
    url: str = settings.CUTCARD_SITE_URL + reverse("spectating:embed", args=[event.slug])
    if not event.private:
        return url
    invited = event.invitation in request.session.get("invitations", [])
    if invited or request.user.has_perm("tournaments.view_event"):
        return f"{url}?{INVITATION_PARAMETER}={event.invitation}"
    return ""


@require_safe
def screen(request: HttpRequest, slug: str) -> HttpResponse:
    event = visible_event(request, slug)
    context = {"event": event} | big_screen.contents(Overview(event))
    return render(request, "spectating/screen.html", context)


@require_safe
def standings(request: HttpRequest, slug: str) -> HttpResponse:
    event, text = visible_event(request, slug), following.text_in(request.GET)
    entrants = ranking.in_order(event)
    listed = ranking.rows(following.named(entrants, text) if text else entrants)
    page = Paginator(listed, STANDINGS_A_PAGE).get_page(following.number_in(request.GET, "page"))
    context = {"event": event, "page": page, "lines": ranking.lines(event, page), "text": text}
    return render(request, "spectating/standings.html", context)


@require_safe
@downloads.limited
def standings_csv(request: HttpRequest, slug: str) -> HttpResponse:
    event = visible_event(request, slug)
    return csv_response(f"{event.slug}-standings.csv", ranking.spreadsheet(event))


def find_draw(event: Event, draw_id: int) -> Draw:
    draws = event.bracket.draws.select_related("round").defer("round__arrivals")
    found = get_object_or_404(draws, pk=draw_id)
    found.round.bracket = event.bracket
    return found


@require_safe
def draw(request: HttpRequest, slug: str, draw_id: int) -> HttpResponse:
    event, query = visible_event(request, slug), request.GET
    judge = event.judge()
    display = DrawDisplay(find_draw(event, draw_id), judge)
    holdings, text = display.holdings(), following.text_in(query)
    page, listed = display.page_of(holdings, text, following.number_in(query, "page"))
    slot_page, slots = display.slots(following.number_in(query, "seats"))
    me = event.bracket.entrants.filter(user=request.user.pk).first() if request.user.pk else None
    context = {
        "event": event,
        "draw": display.draw,
        "display": display,
        "coming": not (display.draw.held_at or display.draw.void_reason or event.has_ended),
        "page": page,
        "holdings": listed,
        "text": text,
        "slot_page": slot_page,
        "slots": slots,
        "me": me,
        "verdict": judge.of_entrant(me.pk) if me else None,
        "mine": next((one for one in holdings if me and one.entrant == me.number), None),
    }
    return render(request, "spectating/draw.html", context)
