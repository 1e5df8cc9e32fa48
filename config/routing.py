from typing import Any

from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter, URLRouter
from django.urls import re_path

from core.pages import PageSocket
from tables.sockets.consumer import TableSocket
from tables.sockets.host import host

SOCKETS: dict[str, Any] = {
    r"^ws/tables/(?P<code>[a-z0-9]{1,12})/$": AuthMiddlewareStack(TableSocket.as_asgi()),
    r"^ws/pages/(?P<name>[a-z0-9.-]{1,60})/$": PageSocket.as_asgi(),
}


async def lifespan(scope: Any, receive: Any, send: Any) -> None:
    """The heartbeat runs for as long as the server does."""
    await receive()
    tables = host()
    await send({"type": "lifespan.startup.complete"})
    await receive()
    await tables.stop()
    await send({"type": "lifespan.shutdown.complete"})


def route(pages: Any) -> ProtocolTypeRouter:
    sockets: list[Any] = [re_path(pattern, socket) for pattern, socket in SOCKETS.items()]
    return ProtocolTypeRouter(
        {"http": pages, "websocket": URLRouter(sockets), "lifespan": lifespan}
    )
