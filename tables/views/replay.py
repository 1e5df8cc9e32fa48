from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import patch_cache_control
from django.utils.http import content_disposition_header
from django.views.decorators.cache import cache_page
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from core.errors import NotAllowedError
from tables import history, replays
from tables.access import is_private, visible_table
from tables.models import Table

# Each answer replays the table's whole log, and never changes.
CACHE_SECONDS = 600


def _not_yet(error: NotAllowedError) -> HttpResponse:
    return JsonResponse({"error": str(error)}, status=409)


def _cached_for_watchers(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """One cached answer serves all who may see the table, so that is checked ahead of the cache."""
    cached = cache_page(CACHE_SECONDS)(view)

    @wraps(view)
    def checked(request: HttpRequest, code: str) -> HttpResponse:
        table = visible_table(request, code)
        response = cached(request, table)
        if is_private(table):
            patch_cache_control(response, private=True)
        return response

    return checked


@require_safe
def replay_page(request: HttpRequest, code: str) -> HttpResponse:
    table = visible_table(request, code)
    if table.status != Table.Status.FINISHED:
        return redirect(table)
    seats = table.seats.select_related("user").order_by("number")
    own = next((seat.number for seat in seats if seat.user_id == request.user.pk), None)
    page = {
        "own_seat": own,
        "first_seat": own or min(seats, key=lambda seat: seat.place or 0).number,
        "rules": table.full_rules.as_json(),
        "players": [
            {"seat": seat.number, "name": seat.user.name, "bot": seat.user.is_bot} for seat in seats
        ],
        "frames_url": reverse("tables:frames", args=[code]),
    }
    return render(request, "tables/replay.html", {"table": table, "page": page})


@require_safe
@_cached_for_watchers
@gzip_page
def replay_frames(request: HttpRequest, table: Table) -> HttpResponse:
    try:
        return JsonResponse({"frames": replays.frames(table)})
    except NotAllowedError as error:
        return _not_yet(error)


@require_safe
@_cached_for_watchers
def download_script(request: HttpRequest, table: Table) -> HttpResponse:
    try:
        script = history.table_script(table)
    except NotAllowedError as error:
        return _not_yet(error)
    disposition = content_disposition_header(True, f"table-{table.code}.json")
    headers = {"Content-Disposition": disposition}
    return JsonResponse(script, headers=headers, json_dumps_params={"indent": 1})
