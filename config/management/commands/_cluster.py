from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from core.commands import BadInputError


class ClusterCommand(BaseCommand):
    """One part of a cluster. Alone, it would run without a word and never meet the others."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        for name in ("DATABASE_URL", "REDIS_URL"):
            if not getattr(settings, name):
                raise BadInputError(name, "a cluster needs it. For one process, use `serve`")
        return super().execute(*args, **options)
