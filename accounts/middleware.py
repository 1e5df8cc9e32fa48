"""Shows times in the signed-in user's zone, or else in the site's."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from accounts.zones import site_zone, zone_of
from core.serving.requests import MONITORS

Handler = Callable[[HttpRequest], HttpResponseBase]


def time_zone_middleware(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        if request.path in MONITORS:  # They must not wait for the database.
            return get_response(request)
        own = zone_of(request.user) if settings.SESSION_COOKIE_NAME in request.COOKIES else None
        with timezone.override(own or site_zone()):
            return get_response(request)

    return handle
