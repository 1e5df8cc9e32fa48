from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.models import User
from blackjack.formats import FORMATS
from core.errors import NotAllowedError
from tables import practice
from tables.models import Table

REPLAYS_SHOWN = 5


@require_http_methods(["GET", "HEAD", "POST"])
def practice_page(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _open_table(request)
    context: dict[str, object] = {"formats": FORMATS, "most_open": practice.MOST_OPEN}
    if isinstance(user := request.user, User):
        finished = user.practice_tables.filter(status=Table.Status.FINISHED)
        context["latest"] = user.practice_tables.values("has_experts", "has_coach").last()
        context["open_tables"] = practice.open_tables_of(user)
        context["finished_tables"] = finished.order_by("-finished_at")[:REPLAYS_SHOWN]
    return render(request, "tables/practice.html", context)


@login_required
def _open_table(request: HttpRequest) -> HttpResponse:
    user, form = cast(User, request.user), request.POST
    try:
        table = practice.open_practice(
            user,
            form.get("format", ""),
            last_hands="last_hands" in form,
            experts=form.get("bots") == "expert",
            coach="coach" in form,
        )
        return redirect(table)
    except NotAllowedError as error:
        messages.error(request, str(error))
        return redirect("tables:practice")


@require_POST
@login_required
def close_table(request: HttpRequest, code: str) -> HttpResponse:
    practice.close_practice(cast(User, request.user), code)
    return redirect("tables:practice")


@require_safe
def how_to_play(request: HttpRequest) -> HttpResponse:
    return render(request, "tables/how_to_play.html", {"formats": FORMATS})
