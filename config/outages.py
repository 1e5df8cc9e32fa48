"""What a request is told while the database is away, or can store nothing."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from core.database import AWAY, cannot_store

RETRY_SECONDS = 10
FULL = "The site cannot store anything just now. Please try again later."
UNREACHABLE = "The site cannot reach its database just now. Please try again in a moment."
IN_DOUBT = " If you were making a change, first look whether it was made."


def _refusal(request: HttpRequest, error: BaseException) -> HttpResponse:
    if cannot_store(error):
        reason = FULL
    else:  # The answer to a commit may be all that was lost.
        reason = UNREACHABLE + IN_DOUBT * (request.method not in ("GET", "HEAD"))
    headers = {"Retry-After": str(RETRY_SECONDS), "Cache-Control": "no-store"}
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": reason}, status=503, headers=headers)
    page = render_to_string("unavailable.html", {"reason": reason})
    return HttpResponse(page, status=503, headers=headers)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    return _refusal(request, error) if isinstance(error, AWAY) else defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django takes any failure to save a session for a visitor who has just signed out."""
    cause: BaseException | None = exception
    while cause and not isinstance(cause, AWAY):
        cause = cause.__context__
    return _refusal(request, cause) if cause else defaults.bad_request(request, exception)
