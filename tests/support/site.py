"""Uvicorn and the sweeps, each in a thread."""

import itertools
import socket
import threading
from contextlib import contextmanager

import uvicorn
from django.conf import settings
from django.db import connections

from config import celery_app
from config.asgi import application
from config.connections import LimitedHttp
from core.realtime.protocol import SocketProtocol
from tests.support.waiting import wait_for

SWEEP_SECONDS = 0.5


@contextmanager
def running_site():
    listener = socket.create_server(("127.0.0.1", 0))
    config = uvicorn.Config(
        application,
        log_config=None,
        loop="asyncio",
        http=LimitedHttp,
        ws=SocketProtocol,
        timeout_graceful_shutdown=5,
    )
    server = uvicorn.Server(config)
    stopping, failures = threading.Event(), []
    threads = [
        threading.Thread(target=server.run, args=([listener],), daemon=True),
        threading.Thread(target=_sweep, args=(stopping, failures), daemon=True),
    ]
    for thread in threads:
        thread.start()
    try:
        wait_for(lambda: server.started or not threads[0].is_alive(), "the server")
        assert server.started, "The server did not start."
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        server.should_exit = True
        stopping.set()
        for thread in threads:
            thread.join()
    assert not failures, failures


def _sweep(stopping, failures):
    """The real schedule, with `SWEEP_SECONDS` for each of its seconds."""
    celery_app.loader.import_default_modules()
    seconds = itertools.count()
    while not stopping.wait(SWEEP_SECONDS):
        second = next(seconds)
        for name, entry in settings.CELERY_BEAT_SCHEDULE.items():
            try:
                if second % entry["schedule"] == 0:
                    celery_app.tasks[name]()
            except Exception as error:
                failures.append(error)
    connections.close_all()
