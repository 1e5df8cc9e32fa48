"""Django's `migrate`, which makes an empty database straight from where the migrations end.

Taking them in turn gives the same schema (`tests/stored` holds that), and is far slower.
"""

import gc
from typing import Any

from django.core.management.commands import migrate
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.transaction import atomic

from core import triggers
from tournaments.triggers import GUARDS as LOG_GUARDS
from wallet.triggers import GUARDS as LEDGER_GUARDS

_NOT_A_WHOLE_RUN = ("app_label", "fake", "fake_initial", "plan", "check_unapplied", "prune")


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        connection = connections[options["database"]]
        is_whole = not any(options[name] for name in _NOT_A_WHOLE_RUN)
        if is_whole and not connection.introspection.table_names():
            _create(connection)
            if options["verbosity"]:
                self.stdout.write("Made a new database.")
        before = gc.get_threshold()
        gc.set_threshold(100_000)  # Each step copies every model, which keeps the collector busy.
        try:
            super().handle(*args, **options)
        finally:
            gc.set_threshold(*before)


def _create(connection: BaseDatabaseWrapper) -> None:
    """All of it or none."""
    loader, recorder = MigrationLoader(None), MigrationRecorder(connection)
    graph = loader.graph
    in_order = dict.fromkeys(
        key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf)
    )
    with connection.constraint_checks_disabled(), atomic(connection.alias):
        with connection.schema_editor() as editor:
            editor.create_model(recorder.Migration)
            for model in loader.project_state().apps.get_models():
                if model._meta.can_migrate(connection):
                    editor.create_model(model)
        triggers.install(connection, [*LOG_GUARDS, *LEDGER_GUARDS])
        recorder.migration_qs.bulk_create(
            recorder.Migration(app=app, name=name) for app, name in in_order
        )
