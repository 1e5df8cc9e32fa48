"""Uvicorn, as the embedded runner and a cluster's web processes both set it up."""

import gc
import socket
import sys
from contextlib import suppress
from typing import Any

import uvicorn
from django.conf import settings

from core.commands import BadInputError
from core.wire import MAX_FRAME_BYTES, Wire

# Less than a closed socket's seat lingers, so that stopping never makes anybody absent.
STOP_SECONDS = 3


def listen(host: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, settings.PORT), family=family, backlog=2048)
    except OSError as error:
        cause = f"{error.strerror}. Choose another port with PORT=…"
        raise BadInputError(f"{host}:{settings.PORT}", cause) from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def configure(processes: int = 1) -> uvicorn.Config:
    return uvicorn.Config(
        "config.server:application",
        factory=True,
        workers=processes,
        log_config=None,
        access_log=False,  # Addresses hold invitations and password-reset keys.
        server_header=False,
        forwarded_allow_ips=settings.CUTCARD_PROXIES,
        ws=Wire,
        ws_per_message_deflate=False,  # It nearly triples the memory of a socket.
        ws_max_size=MAX_FRAME_BYTES,
        timeout_graceful_shutdown=STOP_SECONDS,
        timeout_worker_healthcheck=30,
    )


def application() -> Any:
    """The site, in a process that is ready for thousands of sockets."""
    from django.urls import reverse

    from config import asgi

    reverse("admin:index")  # Imports every view now, not during the first visitor's move.
    if sys.platform != "win32":
        import resource

        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with suppress(ValueError):  # macOS refuses "unlimited".
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    # A full collection stops every table while it walks all the sockets, so keep those rare.
    gc.freeze()
    gc.set_threshold(10_000, 5, 100)
    return asgi.application
