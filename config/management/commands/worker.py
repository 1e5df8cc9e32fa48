from typing import Any

from celery import signals

from config import workers
from config.celery import app
from config.management.commands._cluster import ClusterCommand
from core import vital


class Command(ClusterCommand):
    help = "Run a cluster's tasks: sweeps, seating, draws, payouts, mail and analysis."

    def handle(self, *args: Any, **options: Any) -> None:
        pool = ["--pool=threads", f"--concurrency={workers.THREADS}"]
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        vital.exit_on_faults()
        signals.worker_shutting_down.connect(lambda **_: vital.begin_stopping(), weak=False)
        app.start(["--quiet", "worker", *pool, *alone])
