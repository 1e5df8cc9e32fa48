"""Shows times in the signed-in user's zone."""

from collections.abc import Callable
from typing import Any

from asgiref.sync import iscoroutinefunction
from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.decorators import sync_and_async_middleware

from accounts.zones import zone_of


@sync_and_async_middleware
def time_zone_middleware(get_response: Callable[[HttpRequest], Any]) -> Callable[..., Any]:
    def handle(request: HttpRequest) -> Any:
        if settings.SESSION_COOKIE_NAME not in request.COOKIES:
            return get_response(request)
        with timezone.override(zone_of(request.user)):
            return get_response(request)

    async def handle_async(request: HttpRequest) -> Any:
        if settings.SESSION_COOKIE_NAME not in request.COOKIES:
            return await get_response(request)
        # Django caches `auser()` and `user` apart, so the view would load the user again.
        request.user = await request.auser()
        with timezone.override(zone_of(request.user)):
            return await get_response(request)

    return handle_async if iscoroutinefunction(get_response) else handle
