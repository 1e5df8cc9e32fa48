"""Who answers what: static files, Django, or a socket."""

from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.contrib.staticfiles import finders
from django.urls import re_path
from servestatic import ServeStaticASGI

from core.realtime.admission import admission
from core.realtime.pages import PageSocket
from tables.sockets.consumer import TableSocket
from tables.sockets.host import host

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
    parts = (host(), admission())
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


def _no_sniffing(headers: Any, path: str, url: str) -> None:
    headers["X-Content-Type-Options"] = "nosniff"


def with_static_files(pages: Any) -> Any:
    """Served from where they lie, ahead of Django's middleware, so there is no collect step."""
    # Names carry no version, so browsers ask each time and mostly get 304.
    files = ServeStaticASGI(
        pages, max_age=0, autorefresh=settings.DEBUG, add_headers_function=_no_sniffing
    )
    found: list[Any] = [storage for one in finders.get_finders() for _, storage in one.list([])]
    for folder in reversed(dict.fromkeys(storage.location for storage in found)):
        files.add_files(folder, prefix=settings.STATIC_URL)
    return files


def route(pages: Any) -> ProtocolTypeRouter:
    sockets: list[Any] = [re_path(pattern, socket) for pattern, socket in SOCKETS.items()]
    http = with_static_files(with_body_limit(pages))
    return ProtocolTypeRouter({"http": http, "websocket": URLRouter(sockets), "lifespan": lifespan})
