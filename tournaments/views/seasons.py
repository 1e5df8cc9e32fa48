"""A season's table: its page, embed, big screen and CSV, and the proof of any lot."""

from functools import cache
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from core.realtime.pages import LOBBY
from core.serving.sharing import rendering_of, shared_page
from core.spreadsheets import csv_response
from tournaments.events import listing
from tournaments.models import Season
from tournaments.seasons import table
from tournaments.seasons.showing import Shown
from tournaments.views.spectating import big_screen, checking, downloads, following

ROWS_A_PAGE, EVENTS_A_PAGE, SEASONS_A_PAGE = 100, 10, 50
ROWS_A_SCREEN, MOST_ON_THE_SCREEN = 12, 96


def _watch(request: HttpRequest, slug: str) -> Shown:
    season = get_object_or_404(Season, slug=slug)
    rendering_of(request).begin(season.page, "")
    return Shown(season)


def _context(request: HttpRequest, shown: Shown) -> dict[str, Any]:
    """The template calls what is callable, and only in parts that have no shared copy."""
    text = following.text_in(request.GET)

    def rows() -> dict[str, Any]:
        pages = Paginator(shown.named(text) if text else shown.rows, ROWS_A_PAGE)
        page = pages.get_page(following.number_in(request.GET, "page"))
        return {"page": page, "lines": shown.lines(page)}

    return {"season": shown.season, "shown": shown, "text": text, "listing": cache(rows)}


@shared_page
@require_safe
def season_list(request: HttpRequest) -> HttpResponse:
    rendering_of(request).begin(LOBBY, "")
    pages = Paginator(table.listed(), SEASONS_A_PAGE)
    page = pages.get_page(following.number_in(request.GET, "page"))
    return render(request, "seasons/list.html", {"seasons": page})


@shared_page
@require_safe
def season_page(request: HttpRequest, slug: str) -> HttpResponse:
    shown = _watch(request, slug)
    events = listing.paged(table.events(shown.season).order_by("-starts_at", "-pk"))
    context = _context(request, shown) | {
        "events": cache(lambda: events.page(EVENTS_A_PAGE, request.GET.get("events"))),
        "embed_url": settings.CUTCARD_SITE_URL + reverse("seasons:embed", args=[slug]),
    }
    return render(request, "seasons/season.html", context)


@shared_page
@require_safe
@xframe_options_exempt
def embed(request: HttpRequest, slug: str) -> HttpResponse:
    return render(request, "seasons/embed.html", _context(request, _watch(request, slug)))


@shared_page
@require_safe
def screen(request: HttpRequest, slug: str) -> HttpResponse:
    shown = _watch(request, slug)

    def turn() -> dict[str, Any]:
        if not (count := min(len(shown.rows), MOST_ON_THE_SCREEN)):
            return {}
        page, turns_at = big_screen.page_now(count, ROWS_A_SCREEN)
        lines = shown.lines([shown.rows[index] for index in page])
        return {"page": page, "lines": lines, "changes_at": turns_at}

    context = {"season": shown.season, "shown": shown, "listing": cache(turn)}
    return render(request, "seasons/screen.html", context)


@require_safe
@downloads.limited
def table_csv(request: HttpRequest, slug: str) -> HttpResponse:
    shown = Shown(get_object_or_404(Season, slug=slug))
    return csv_response(f"{slug}-table.csv", shown.spreadsheet())


@shared_page
@require_safe
def lot_check(request: HttpRequest, slug: str) -> HttpResponse:
    shown = _watch(request, slug)
    season = shown.season
    context = {
        "subject": f"{season}: the last seats in the final",
        "commitment": shown.commitment,
        "proof_url": reverse("seasons:lot_proof", args=[slug]) if shown.has_lot else "",
        "back_url": season.get_absolute_url(),
        "back": "Back to the season",
        "live": season.page,
        "beforehand": not season.ended_at,
        "wait": "Nobody tied for the last seat, so no lot was drawn."
        if season.ended_at
        else "A lot is drawn only if the season ends with a tie for its last seat.",
    }
    return render(request, "spectating/check.html", context)


@require_safe
@downloads.limited
def lot_download(request: HttpRequest, slug: str) -> HttpResponse:
    season = get_object_or_404(Season, slug=slug)
    return checking.as_download(f"{slug}-lot", lambda: table.lot_proof(season))


app_name = "seasons"
urlpatterns = [
    path("", season_list, name="list"),
    path("<slug:slug>/", season_page, name="season"),
    path("<slug:slug>/embed/", embed, name="embed"),
    path("<slug:slug>/screen/", screen, name="screen"),
    path("<slug:slug>/table.csv", table_csv, name="csv"),
    path("<slug:slug>/lot/check/", lot_check, name="lot_check"),
    path("<slug:slug>/lot/proof.json", lot_download, name="lot_proof"),
]
