"""Who answers what: static files, Django, or a socket."""

from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.urls import re_path

from core.realtime.admission import admission
from core.serving.feeds import feeds
from core.serving.gate import gate
from core.serving.news import newsroom
from core.serving.page_socket import PageSocket, switchboard
from core.serving.renderer import renderer
from core.serving.static import with_static_files
from tables.sockets.consumer import TableSocket
from tables.sockets.host import host
from venue.files import with_venue_files

MAX_BODY_BYTES = 20 * 2**20


async def _no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


SOCKETS: dict[str, Any] = {
    r"^ws/tables/(?P<code>[a-z0-9]{1,12})/$": TableSocket.as_asgi(),
    r"^ws/pages/(?P<name>[a-z0-9.-]{1,60})/$": PageSocket.as_asgi(),
    r"": _no_such_socket,
}


async def lifespan(scope: Any, receive: Any, send: Any) -> None:
    """The heartbeat runs for as long as the server does."""
    await receive()
    parts = (host(), admission(), switchboard(), feeds(), newsroom(), gate(), renderer())
    await send({"type": "lifespan.startup.complete"})
    await receive()
    for part in parts:
        await part.stop()
    await send({"type": "lifespan.shutdown.complete"})


def with_body_limit(pages: Any) -> Any:
    """Django would write a body of any size to disk before it looks at the request."""

    async def limited(scope: Any, receive: Any, send: Any) -> None:
        size = 0

        async def counting() -> Any:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size <= MAX_BODY_BYTES:
                return message
            reason = f"A request may have {MAX_BODY_BYTES // 2**20} MB at most.".encode()
            headers = [(b"content-type", b"text/plain")]
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": reason})
            return {"type": "http.disconnect"}

        await pages(scope, counting, send)

    return limited


def route(pages: Any) -> ProtocolTypeRouter:
    sockets: list[Any] = [re_path(pattern, socket) for pattern, socket in SOCKETS.items()]
    http = with_static_files(with_venue_files(with_body_limit(pages)))
    return ProtocolTypeRouter({"http": http, "websocket": URLRouter(sockets), "lifespan": lifespan})
