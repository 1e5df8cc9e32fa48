from typing import Any

from django.core.management.commands import flush
from django.db import connections
from django.db.transaction import atomic

from wallet import triggers


class Command(flush.Command):
    """Emptying the whole database, as tests do, is the one way past the ledger's triggers."""

    def handle(self, **options: Any) -> None:
        connection = connections[options["database"]]
        if not set(triggers.TABLES) <= set(connection.introspection.table_names()):
            super().handle(**options)
            return
        with atomic(using=connection.alias):
            triggers.remove(connection)
            super().handle(**options)
            triggers.install(connection)
