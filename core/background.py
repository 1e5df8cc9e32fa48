import logging
from typing import Any

from celery import Task
from django.db import transaction

logger = logging.getLogger(__name__)


def nudge(task: "Task[..., Any]", *args: object) -> None:
    """Queue a task once this transaction commits. If the broker is down, a sweep makes it up."""

    def queue() -> None:
        try:
            task.delay(*args)
        except Exception as error:
            if task.app.conf.task_always_eager:
                raise
            logger.warning("Could not queue %s: %s", task.name, error)

    transaction.on_commit(queue)
