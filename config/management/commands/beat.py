from typing import Any

from config.celery import app
from config.management.commands._cluster import ClusterCommand


class Command(ClusterCommand):
    help = "Queue a cluster's sweeps. One is enough, and a second does no harm."

    def handle(self, *args: Any, **options: Any) -> None:
        app.start(["--quiet", "beat", "--max-interval=1"])
