from typing import Any

from config import workers
from config.celery import app
from config.management.commands._cluster import ClusterCommand


class Command(ClusterCommand):
    help = "Run a cluster's tasks: sweeps, seating, draws, payouts and mail. Start one or more."

    def handle(self, *args: Any, **options: Any) -> None:
        pool = ["--pool=threads", f"--concurrency={workers.THREADS}"]
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.start(["--quiet", "worker", *pool, *alone])
