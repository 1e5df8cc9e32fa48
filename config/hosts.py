"""What a request is told if it names a host that the site does not answer to."""

import logging

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.request import split_domain_port
from django.template.loader import render_to_string

logger = logging.getLogger(__name__)

MAX_HOST_LENGTH = 253


def refusal(request: HttpRequest) -> HttpResponse:
    # Empty if it is not even a host's name, so nobody's own words get onto the page.
    host = split_domain_port(request.META.get("HTTP_HOST", ""))[0][:MAX_HOST_LENGTH]
    reason = f"This site does not answer to {host or 'that name'}. Add it to CUTCARD_HOSTS."
    logger.warning("%s", reason)
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": reason}, status=400)
    return HttpResponse(render_to_string("wrong_host.html", {"host": host}), status=400)
