import os
from typing import Any

import django
from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

# Sockets use models, which can be imported only once Django is set up.
from config.routing import route  # noqa: E402


class Pages(ASGIHandler):
    """Every view is synchronous, so a request goes to a thread once, not for each middleware."""

    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> Any:
        return await sync_to_async(self.get_response)(request)


application = route(Pages())
