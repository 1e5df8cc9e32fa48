"""The bracket in its three forms, the seat finder, the leaderboard, the standings and the draws."""

from functools import cache, partial
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from bracket.models import Draw, Round
from core import signpost
from core.serving.sharing import rendering_of, shared_page
from core.spreadsheets import csv_response
from tournaments.events import structure, terms
from tournaments.events.access import INVITATION_PARAMETER, visible_event
from tournaments.models import Event
from tournaments.staff import roles
from tournaments.views import live
from tournaments.views.spectating import (
    big_screen,
    board,
    downloads,
    following,
    ranking,
    seat_finder,
)
from tournaments.views.spectating.draw_display import DrawDisplay
from tournaments.views.spectating.leaderboard import Leaderboard, terms_of
from tournaments.views.spectating.overview import Overview

STANDINGS_A_PAGE = 100


@shared_page
@require_safe
def bracket(request: HttpRequest, slug: str) -> HttpResponse:
    event = visible_event(request, slug)
    live.show_with_own_part(request, event)
    context = _bracket(request, event, {}) | {
        "embed_url": _url_to_pass_on(request, event, reverse("spectating:embed", args=[slug])),
        "has_sessions": _has_sessions(event),
    }
    return render(request, "spectating/bracket.html", context)


@shared_page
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
    live.show(request, event)
    return render(request, "spectating/embed.html", _bracket(request, event, kept))


def _bracket(request: HttpRequest, event: Event, kept: dict[str, str]) -> dict[str, Any]:
    """The template calls what is callable, and only in parts that have no shared copy."""
    overview = cache(partial(Overview, event))
    search = cache(lambda: following.search(overview(), request.GET))
    built = cache(lambda: board.build(overview(), request.GET, search(), kept))
    return {
        "event": event,
        "text": following.text_in(request.GET),
        "overview": overview,
        "search": search,
        "board": built,
    }


def _has_sessions(event: Event) -> bool:
    """Or may have, since its room has only so many tables."""
    return structure.is_sold(event) or bool(event.tables_at_once)


def _url_to_pass_on(request: HttpRequest, event: Event, path: str) -> str:
    """Empty for somebody who may see a private event, but was not given its invitation."""
    url: str = settings.CUTCARD_SITE_URL + path
    if not event.private:
        return url
    invited = event.invitation in request.session.get("invitations", [])
    if invited or roles.may_view(request.user, event):
        return f"{url}?{INVITATION_PARAMETER}={event.invitation}"
    return ""


@shared_page
@require_safe
def screen(request: HttpRequest, slug: str) -> HttpResponse:
    event = visible_event(request, slug)
    live.show(request, event)
    context = {"event": event} | big_screen.contents(Overview(event))
    if _has_sessions(event):
        url = _url_to_pass_on(request, event, reverse("spectating:seat_shortcut", args=[event.pk]))
        context["signpost"] = signpost.to(url) if url else None
    return render(request, "spectating/screen.html", context)


@shared_page
@require_safe
def seat(request: HttpRequest, slug: str) -> HttpResponse:
    event, text = visible_event(request, slug), following.text_in(request.GET)
    live.show_with_own_part(request, event)
    overview = cache(partial(Overview, event))
    search = cache(lambda: seat_finder.find(overview(), text))
    context = {"event": event, "text": text, "overview": overview, "search": search}
    return render(request, "spectating/seat.html", context)


@require_safe
def seat_shortcut(request: HttpRequest, event_id: int) -> HttpResponse:
    """Short enough to type from the big screen. The session keeps an invitation that it holds."""
    slug = get_object_or_404(Event, pk=event_id).slug
    return redirect("spectating:seat", visible_event(request, slug).slug)


@shared_page
@require_safe
def leaderboard(request: HttpRequest, slug: str) -> HttpResponse:
    """Of the round that `round` names, or else of the latest that has begun."""
    event, query = visible_event(request, slug), request.GET
    live.show_with_own_part(request, event)
    overview, text = cache(partial(Overview, event)), following.text_in(query)

    def listing() -> dict[str, Any]:
        plan = dict(enumerate(terms.plan_given(event, overview().rounds), start=1))
        titles = {number: one.title for number, one in plan.items() if one.stage.leaders}
        if not titles:
            return {}
        begun = {one.number: one for one in overview().rounds if one.status != Round.Status.WAITING}
        number = following.number_in(query, "round")
        if number is None or number not in titles:
            number = max(titles.keys() & begun.keys(), default=min(titles))
        rule = terms_of(plan[number].stage.leaders, is_final=plan[number].is_final)
        found = {"titles": titles, "number": number, "title": titles[number], "rule": rule}
        lists = (place for one in event.prizes or () for place in one["places"])
        found["has_items"] = any(place.get("item") for place in lists)
        if number not in begun:
            return found
        latest = overview().leaderboard
        shown = latest if latest and latest.round == begun[number] else Leaderboard(begun[number])
        page, scores = shown.page(following.number_in(query, "page"), text)
        return found | {"board": shown, "page": page, "scores": scores}

    context = {"event": event, "text": text, "overview": overview, "listing": cache(listing)}
    context["round"] = following.number_in(query, "round")
    return render(request, "spectating/leaderboard.html", context)


@shared_page
@require_safe
def standings(request: HttpRequest, slug: str) -> HttpResponse:
    event, text = visible_event(request, slug), following.text_in(request.GET)
    live.show_with_own_part(request, event)

    def listing() -> dict[str, Any]:
        entrants = ranking.in_order(event)
        listed = ranking.rows(following.named(entrants, text) if text else entrants)
        number = following.number_in(request.GET, "page")
        page = Paginator(listed, STANDINGS_A_PAGE).get_page(number)
        return {"page": page, "lines": ranking.lines(event, page)}

    context = {"event": event, "listing": cache(listing), "text": text}
    context["is_sold"] = structure.is_sold(event)
    return render(request, "spectating/standings.html", context)


@require_safe
@downloads.limited
def standings_csv(request: HttpRequest, slug: str) -> HttpResponse:
    event = visible_event(request, slug)
    return csv_response(f"{event.slug}-standings.csv", ranking.spreadsheet(event))


def find_draw(event: Event, draw_id: int) -> Draw:
    draws = event.bracket.draws.select_related("round")
    found = get_object_or_404(draws, pk=draw_id)
    found.round.bracket = event.bracket
    return found


@shared_page
@require_safe
def draw(request: HttpRequest, slug: str, draw_id: int) -> HttpResponse:
    event, query = visible_event(request, slug), request.GET
    live.show_with_own_part(request, event)
    judge, text = event.judge(), following.text_in(query)

    def load() -> DrawDisplay:
        return DrawDisplay(find_draw(event, draw_id), judge)

    # It has a row for each holder, so it is kept for the plain address alone.
    display = load() if query else rendering_of(request).shared("display", load)
    me = event.bracket.entrants.filter(user=request.user.pk).first() if request.user.pk else None
    context = {
        "event": event,
        "draw": display.draw,
        "display": display,
        "coming": not (display.draw.held_at or display.draw.void_reason or event.has_ended),
        "text": text,
        "holders": cache(partial(display.page_of, text, following.number_in(query, "page"))),
        "seats": cache(partial(display.slots, following.number_in(query, "seats"))),
        "me": me,
        "verdict": judge.of_entrant(me.pk) if me else None,
        "mine": display.holdings.get(me.number) if me else None,
    }
    return render(request, "spectating/draw.html", context)
