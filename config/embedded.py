"""The whole site in one process: uvicorn, with a Celery worker and beat in threads."""

import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn
from celery.beat import Scheduler, Service
from celery.worker import WorkController

from config import health, server, workers
from config.celery import app
from core import vital


@contextmanager
def celery_in_threads() -> Iterator[None]:
    app.loader.import_default_modules()
    worker: Any = WorkController(
        app=app,
        hostname="embedded",
        pool_cls="threads",
        concurrency=workers.THREADS,
        # With a limit, the in-memory transport stalls for seconds each time that it is reached.
        prefetch_multiplier=0,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
        use_eventloop=False,
    )
    beat: Any = Service(app, max_interval=1, scheduler_cls=Scheduler)
    for name in health.SWEEPS:  # Their silence counts from now.
        health.note_sweep(name)
    vital.start_thread("worker", worker.start)
    vital.start_thread("beat", beat.start)
    try:
        yield
    finally:
        vital.begin_stopping()
        beat.stop()
        worker.stop()  # Waits for the tasks that are running.


def serve(listeners: list[socket.socket], when_ready: Callable[[], None]) -> None:
    config = server.configure()
    config.load()
    # Uvicorn raises the stop signal again once it has shut down; Celery must still be stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with celery_in_threads():
        try:
            when_ready()
            uvicorn.Server(config).run(listeners)
        except KeyboardInterrupt:
            return
