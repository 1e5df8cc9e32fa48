from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from core import clock, throttle
from core.errors import NotAllowedError
from core.values import MAX_VALUE_LENGTH
from tables import chat, lookback
from tables.access import is_seated, visible_table
from tables.models import ChatLine
from tables.views.sign_in import page_key

# Whoever opens a table later than this after its end came to look at it, and is not led away.
JUST_ENDED_SECONDS = 30
LOOKS_BACK_PER_MINUTE = 20


@require_safe
@never_cache
def table_page(request: HttpRequest, code: str) -> HttpResponse:
    table = visible_table(request, code)
    seated = is_seated(request, table)
    current = table.finished_at is None or table.finished_at > clock.after(-JUST_ENDED_SECONDS)
    context = {
        "table": table,
        "rules": table.full_rules,
        "seated": seated,
        "page_key": page_key(request),
        "sign_in_url": redirect_to_login(request.path).url,
        "max_value_length": MAX_VALUE_LENGTH,
        "max_chat_length": ChatLine.MAX_LENGTH,
        "page": {
            "code": table.code,
            "commitment": table.commitment,
            "pace": table.pace,
            "seated": seated,
            "name": request.user.name if request.user.is_authenticated and seated else None,
            "leave_for": table.home_url if seated and current else "",
            "offer_url": f"{table.home_url}offer/" if seated and table.is_sold else "",
            "chat_url": reverse("tables:chat", args=[code]),
            "sign_in_url": reverse("tables:sign_in_news", args=[code]),
            "coach_url": f"{table.get_absolute_url()}coach/" if seated and table.has_coach else "",
            "hands_url": reverse("tables:hands", args=[code]),
        },
    }
    return render(request, "tables/table.html", context)


@require_http_methods(["GET", "POST"])
@never_cache
def table_chat(request: HttpRequest, code: str) -> HttpResponse:
    table = visible_table(request, code)
    if request.method == "GET":
        return JsonResponse(chat.logs([table.pk])[0])
    try:
        return JsonResponse(chat.say(table, request.user.pk, request.POST.get("text", "")))
    except NotAllowedError as error:
        status = 429 if isinstance(error, chat.TooFastError) else 400
        return JsonResponse({"error": str(error)}, status=status)


@require_safe
@never_cache
def earlier_hands(request: HttpRequest, code: str) -> HttpResponse:
    table = visible_table(request, code)
    if not is_seated(request, table):
        return JsonResponse({"error": "Only this table's players can look back."}, status=403)
    if not throttle.allow(f"hands:{request.user.pk}", times=LOOKS_BACK_PER_MINUTE, seconds=60):
        reason = f"You can look back {LOOKS_BACK_PER_MINUTE} times a minute. Wait a moment."
        return JsonResponse({"error": reason}, status=429)
    return JsonResponse({"hands": list(lookback.settled_hands(table))})
