from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.urls import re_path

from core.pages import PageSocket

SOCKETS: dict[str, Any] = {
    r"^ws/pages/(?P<name>[a-z0-9.-]{1,60})/$": PageSocket.as_asgi(),
}


def route(pages: Any) -> ProtocolTypeRouter:
    sockets: list[Any] = [re_path(pattern, socket) for pattern, socket in SOCKETS.items()]
    return ProtocolTypeRouter({"http": pages, "websocket": URLRouter(sockets)})
