"""Django, from a page thread."""

from functools import cache
from io import BytesIO
from typing import IO, Any

from django.core import signals
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponseBase

from core.serving.sharing import Rendering


class Handler(ASGIHandler):
    """Every view is synchronous, so a request goes to a thread once, not for each middleware."""

    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    def respond(
        self, scope: dict[str, Any], rendering: Rendering, body: IO[bytes] | None = None
    ) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        with body or BytesIO() as stream:
            request, response = self.create_request(scope, stream)
            if request is not None:
                vars(request)["rendering"] = rendering
                response = self.get_response(request)
            assert response is not None
            is_lazy = response.streaming and not getattr(response, "is_async", False)
            assert not is_lazy, "It would be read after its thread had moved on."
            response.close()  # Gives the database connection back.
        return response


handler = cache(Handler)


def respond(scope: dict[str, Any], rendering: Rendering) -> HttpResponseBase:
    """To a request with no body. Unlike the method, this can be sent to another process."""
    return handler().respond(scope, rendering)
