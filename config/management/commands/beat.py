from typing import Any

from config.celery import app
from config.management.commands._cluster import ClusterCommand
from core import vital


class Command(ClusterCommand):
    help = "Queue a cluster's sweeps. One is enough, and a second does no harm."

    def handle(self, *args: Any, **options: Any) -> None:
        vital.exit_on_faults()
        app.start(["--quiet", "beat", "--max-interval=1"])
