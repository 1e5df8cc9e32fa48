from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.models import User
from core import throttle
from core.errors import NotAllowedError
from study.board.forms import link_to
from study.jobs import asking, polling
from study.models import Review
from study.reviews import keeping, looking_back, retrying, trend
from study.reviews.details import Details
from tables.access import visible_table
from tables.models import Seat
from wallet.money import format_money, is_play_money

ROWS_A_PAGE = 50
LOOKS_A_MINUTE = 30  # Each plays the table through again.


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@gzip_page
def review(request: HttpRequest, code: str, number: str) -> HttpResponse:
    """A POST asks for it. The status is a job's, or "unasked"."""
    seat = get_object_or_404(visible_table(request, code).seats, number=int(number))
    if request.method == "POST":
        try:
            keeping.ask(seat, asking.asker_of(request))
        except NotAllowedError as error:
            return polling.refusal(error, 429 if isinstance(error, asking.QueueFullError) else 409)
    return JsonResponse(_state(seat) | {"url": request.path})


def _state(seat: Seat) -> dict[str, Any]:
    job = keeping.job_for(seat)  # First, since it ends only after its review is stored.
    if found := Review.objects.filter(seat=seat).first():
        return {"status": "done", "answer": _with_money(cast(Details, found.details))}
    return polling.state_of(job) if job else {"status": "unasked"}


def _with_money(details: Details) -> dict[str, Any]:
    def money(minor: float) -> str:
        return format_money(round(minor))

    def worded(part: Any) -> dict[str, Any]:
        amounts = {name: money(part[name]) for name in ("prize", "best_prize") if name in part}
        lists = {"prizes": list(map(money, part["prizes"]))} if "prizes" in part else {}
        return {**part, **amounts, **lists}

    return worded(details) | {
        "hands": list(map(worded, details["hands"])),
        "decisions": list(map(worded, details["decisions"])),
        "is_play_money": is_play_money(),
    }


@require_POST
def retry(request: HttpRequest, code: str, seq: str) -> HttpResponse:
    table = visible_table(request, code)
    if not isinstance(request.user, User):
        seat = looking_back.seat_that_moved(table, int(seq))
        place = f"review-{seat}-{seq}" if seat else "review"
        return redirect_to_login(reverse("tables:replay", args=[code], fragment=place))
    try:
        return redirect(retrying.open_retry(request.user, table, int(seq)))
    except NotAllowedError as error:
        messages.error(request, str(error))
        return redirect("tables:practice")  # It lists their open tables, to close one.


@require_safe
@never_cache
def to_board(request: HttpRequest, code: str, seq: str) -> HttpResponse:
    table = visible_table(request, code)
    asker = asking.asker_of(request)
    try:
        if not throttle.allow(f"study:look-back:{asker}", times=LOOKS_A_MINUTE, seconds=60):
            raise NotAllowedError(
                f"You can open {LOOKS_A_MINUTE} of these a minute. Wait a moment."
            )
        return redirect(link_to(looking_back.position_before(table, int(seq))))
    except NotAllowedError as error:
        messages.error(request, str(error))
        return redirect("study:board")


@require_safe
@login_required
def own_reviews(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    page = Paginator(trend.listed(user), ROWS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "study/own_reviews.html", {"page": page, "trend": trend.of(user)})
