"""How tasks run, in the embedded runner's threads and in a cluster's workers alike."""

import logging
import threading
from typing import TYPE_CHECKING, Any

from celery import Task
from django.db import close_old_connections
from django.utils import timezone

from accounts.zones import site_zone
from config import health
from core.database import AWAY, drop_connections

if TYPE_CHECKING:
    AnyTask = Task[Any, Any]
else:
    AnyTask = Task

logger = logging.getLogger(__name__)

# A periodic task holds one thread at most, and only mail, webhooks and the backup hold it for long.
THREADS = 8

_running: set[str] = set()
_guard = threading.Lock()


class SiteTask(AnyTask):
    """Drops a task whose twin is still running here, so that slow work never piles up.

    Nothing is lost by that: what is due stays in its row, where the next sweep finds it.
    """

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.request.called_directly or self.request.is_eager:
            return super().__call__(*args, **kwargs)
        return self.work(*args, **kwargs)

    def work(self, *args: Any, **kwargs: Any) -> None:
        call = f"{self.name}{args}{kwargs}"
        with _guard:
            if call in _running:
                return
            _running.add(call)
        try:
            with timezone.override(site_zone()):
                self.run(*args, **kwargs)
            if self.name in health.SWEEPS:
                health.note_sweep(self.name)
        except AWAY as error:
            cause = str(error).partition("\n")[0]
            logger.warning("%s could not reach the database: %s", self.name, cause)
            drop_connections()
        except MemoryError:  # Celery would drop it without a word.
            logger.exception("%s ran out of memory", self.name)
        finally:
            _running.discard(call)
            close_old_connections()
