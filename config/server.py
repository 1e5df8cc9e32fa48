"""Uvicorn, as the embedded runner and a cluster's web processes both set it up."""

import errno
import socket
import sys
from contextlib import suppress
from typing import Any

import uvicorn
from django.conf import settings

from config import garbage, network
from config.connections import LimitedHttp
from core import vital
from core.commands import BadInputError
from core.postgresql.watchdog import watchdog
from core.realtime.protocol import MAX_FRAME_BYTES, SocketProtocol

# Less than a closed socket's seat lingers, so that stopping never makes anybody absent.
STOP_SECONDS = 3
# The event loop waits up to this long for a busy thread, each time that it needs the interpreter.
SWITCH_SECONDS = 0.0005
# macOS calls its ceiling unlimited, but refuses more than a maximum that differs between machines.
OPEN_FILE_FALLBACKS = (65_536, 24_576, 10_240)


def listen(host: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, settings.PORT), family=family, backlog=2048)
    except OSError as error:
        is_foreign = isinstance(error, socket.gaierror) or error.errno == errno.EADDRNOTAVAIL
        cause = (
            "this computer has no such address. Check --host"
            if is_foreign
            else f"{error.strerror}. Choose another port with PORT=…"
        )
        raise BadInputError(f"{host}:{settings.PORT}", cause) from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"{network.in_url(host)}:{port}"


def configure(processes: int = 1) -> uvicorn.Config:
    return uvicorn.Config(
        "config.server:application",
        factory=True,
        workers=processes,
        log_config=None,
        access_log=False,  # Addresses hold invitations and password-reset keys.
        server_header=False,
        forwarded_allow_ips=settings.CUTCARD_PROXIES,
        http=LimitedHttp,
        timeout_keep_alive=3_600,  # LimitedHttp closes idle connections, and allows for stalls.
        ws=SocketProtocol,
        ws_per_message_deflate=False,  # It nearly triples the memory of a socket.
        ws_max_size=MAX_FRAME_BYTES,
        timeout_graceful_shutdown=STOP_SECONDS,
        timeout_worker_healthcheck=30,
    )


def prepare_to_render() -> None:
    from django.urls import reverse

    from core.serving import handler, static

    handler.handler()
    static.version()
    reverse("admin:index")  # Imports every view now, not during the first visitor's move.
    vital.exit_on_faults()
    watchdog.start()


def application() -> Any:
    """The site, in a process that is ready for thousands of sockets."""
    from config import asgi
    from core.serving import renderer

    prepare_to_render()
    # Not with -m, since the working directory need not be the site's.
    start = f"import sys; sys.path[:] = {sys.path!r}; from config.renderer import main; main()"
    renderer.command[:] = [sys.executable, "-c", start]
    raise_open_file_limit()
    sys.setswitchinterval(SWITCH_SECONDS)
    garbage.start_collecting()
    return asgi.application


def raise_open_file_limit() -> None:
    """Each socket is an open file, and a process starts with as few as 256."""
    if sys.platform == "win32":
        return
    import resource

    present, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (ceiling, *(limit for limit in OPEN_FILE_FALLBACKS if limit > present)):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
            return
