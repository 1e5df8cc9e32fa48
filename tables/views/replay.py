from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.cache import cache_page
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from core.errors import NotAllowedError
from tables import history, replays
from tables.models import Table

# Each answer replays the table's whole log, and never changes.
CACHE_SECONDS = 600


def _not_yet(error: NotAllowedError) -> HttpResponse:
    return JsonResponse({"error": str(error)}, status=409)


@require_safe
def replay_page(request: HttpRequest, code: str) -> HttpResponse:
    table = get_object_or_404(Table, code=code)
    if table.status != Table.Status.FINISHED:
        return redirect(table)
    seats = table.seats.select_related("user").order_by("number")
    page = {
        "rules": table.full_rules.as_json(),
        "players": [
            {"seat": seat.number, "name": seat.user.name, "bot": seat.user.is_bot} for seat in seats
        ],
        "frames_url": reverse("tables:frames", args=[code]),
    }
    return render(request, "tables/replay.html", {"table": table, "page": page})


@require_safe
@cache_page(CACHE_SECONDS)
@gzip_page
def replay_frames(request: HttpRequest, code: str) -> HttpResponse:
    try:
        return JsonResponse({"frames": replays.frames(get_object_or_404(Table, code=code))})
    except NotAllowedError as error:
        return _not_yet(error)


@require_safe
@cache_page(CACHE_SECONDS)
def download_script(request: HttpRequest, code: str) -> HttpResponse:
    try:
        script = history.table_script(get_object_or_404(Table, code=code))
    except NotAllowedError as error:
        return _not_yet(error)
    disposition = content_disposition_header(True, f"table-{code}.json")
    headers = {"Content-Disposition": disposition}
    return JsonResponse(script, headers=headers, json_dumps_params={"indent": 1})
