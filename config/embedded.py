"""The whole site in one process: uvicorn, with a Celery worker and beat in threads."""

import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn
from celery.beat import Scheduler, Service
from celery.worker import WorkController

from config.celery import app

WORKER_THREADS = 3
STOP_SECONDS = 10


@contextmanager
def celery_in_threads() -> Iterator[None]:
    app.loader.import_default_modules()
    worker: Any = WorkController(
        app=app,
        hostname="embedded",
        pool_cls="threads",
        concurrency=WORKER_THREADS,
        # With a limit, the in-memory transport stalls for seconds each time that it is reached.
        prefetch_multiplier=0,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    # The plain scheduler writes no file: every due time that matters is in the database.
    beat: Any = Service(app, max_interval=1, scheduler_cls=Scheduler)
    threads = [threading.Thread(target=part.start, daemon=True) for part in (worker, beat)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        beat.stop()
        worker.stop()
        for thread in threads:
            thread.join(STOP_SECONDS)


def serve(listener: socket.socket, when_ready: Callable[[], None]) -> None:
    config = uvicorn.Config(
        "config.asgi:application",
        log_config=None,
        access_log=False,
        ws_per_message_deflate=False,  # It nearly triples the memory of a socket.
        ws_max_size=2**16,
        timeout_graceful_shutdown=STOP_SECONDS,
    )
    config.load()
    # Uvicorn raises the stop signal again once it has shut down; Celery must still be stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with celery_in_threads():
        try:
            when_ready()
            uvicorn.Server(config).run([listener])
        except KeyboardInterrupt:
            return
