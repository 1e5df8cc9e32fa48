"""Shows times in the signed-in user's zone."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from accounts.zones import zone_of

Handler = Callable[[HttpRequest], HttpResponseBase]


def time_zone_middleware(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        if settings.SESSION_COOKIE_NAME not in request.COOKIES:
            return get_response(request)
        with timezone.override(zone_of(request.user)):
            return get_response(request)

    return handle
