from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from core import clock, throttle
from core.errors import NotAllowedError
from core.values import MAX_VALUE_LENGTH
from tables import chat, lookback
from tables.models import ChatLine, Table

# Whoever opens a table later than this after its end came to look at it, and is not led away.
JUST_ENDED_SECONDS = 30
LOOKS_BACK_PER_MINUTE = 20


def _is_seated(request: HttpRequest, table: Table) -> bool:
    return request.user.pk is not None and table.seats.filter(user_id=request.user.pk).exists()


@require_safe
@never_cache
def table_page(request: HttpRequest, code: str) -> HttpResponse:
    table = get_object_or_404(Table, code=code)
    seated = _is_seated(request, table)
    current = table.finished_at is None or table.finished_at > clock.after(-JUST_ENDED_SECONDS)
    context = {
        "table": table,
        "seated": seated,
        "max_value_length": MAX_VALUE_LENGTH,
        "max_chat_length": ChatLine.MAX_LENGTH,
        "page": {
            "code": table.code,
            "commitment": table.commitment,
            "pace": table.pace,
            "seated": seated,
            "leave_for": table.home_url if seated and current else "",
            "chat_url": reverse("tables:chat", args=[code]),
            "hands_url": reverse("tables:hands", args=[code]),
        },
    }
    return render(request, "tables/table.html", context)


@require_http_methods(["GET", "POST"])
@never_cache
def table_chat(request: HttpRequest, code: str) -> HttpResponse:
    table = get_object_or_404(Table, code=code)
    if request.method == "GET":
        return JsonResponse({"on": table.chat, "lines": chat.recent_lines(table)})
    try:
        return JsonResponse(chat.say(table, request.user.pk, request.POST.get("text", "")))
    except NotAllowedError as error:
        status = 429 if isinstance(error, chat.TooFastError) else 400
        return JsonResponse({"error": str(error)}, status=status)


@require_safe
@never_cache
def earlier_hands(request: HttpRequest, code: str) -> HttpResponse:
    table = get_object_or_404(Table, code=code)
    if not _is_seated(request, table):
        return JsonResponse({"error": "Only this table's players can look back."}, status=403)
    if not throttle.allow(f"hands:{request.user.pk}", times=LOOKS_BACK_PER_MINUTE, seconds=60):
        reason = f"You can look back {LOOKS_BACK_PER_MINUTE} times a minute. Wait a moment."
        return JsonResponse({"error": reason}, status=429)
    return JsonResponse({"hands": list(lookback.settled_hands(table))})
