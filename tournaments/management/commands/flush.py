from typing import Any

from django.core.management.commands import flush
from django.db import connections
from django.db.transaction import atomic

from core import triggers
from tournaments.triggers import GUARDS as LOG_GUARDS
from wallet.triggers import GUARDS as LEDGER_GUARDS


class Command(flush.Command):
    """Emptying the whole database, as tests do, is the one way past the append-only guards."""

    def handle(self, **options: Any) -> None:
        connection = connections[options["database"]]
        tables = connection.introspection.table_names()
        guards = [guard for guard in (*LEDGER_GUARDS, *LOG_GUARDS) if guard.table in tables]
        with atomic(using=connection.alias):
            triggers.remove(connection, guards)
            super().handle(**options)
            triggers.install(connection, guards)
