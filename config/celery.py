import os
from typing import Any

import django
from celery import Celery, signals
from django.apps import apps

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

# Celery's own Django support would close the connection pool around tasks, and would put the
# working directory on the import path.
app = Celery("cutcard", fixups=[], task_cls="config.workers:SiteTask")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Any thread may queue a task, and Celery's "current app" is per thread.
app.set_default()


def _installed_apps() -> list[str]:
    if not apps.ready:  # Started as `celery -A config`.
        django.setup()
    return [one.name for one in apps.get_app_configs()]


app.autodiscover_tasks(_installed_apps)


@signals.setup_logging.connect
def _keep_the_sites_logging(**signal: Any) -> None:
    """Celery leaves logging alone once anything listens to this."""
