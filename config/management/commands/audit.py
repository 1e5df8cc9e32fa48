from itertools import chain
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from bracket import audit as bracket_audit
from bracket.models import Draw
from tables import audit as tables_audit
from tables.models import Table
from tournaments import audit as events_audit
from tournaments.models import Event
from wallet import audit as ledger_audit
from wallet.models import Transaction


class Command(BaseCommand):
    help = "Replay every table, recompute every draw and prize, and balance the ledger."

    def handle(self, *args: Any, **options: Any) -> None:
        audits = (tables_audit, bracket_audit, events_audit, ledger_audit)
        found = 0
        for problem in chain.from_iterable(audit.problems() for audit in audits):
            self.stdout.write(problem)
            found += 1
        if found:
            raise CommandError(f"{found} stored result(s) do not agree.")
        self.stdout.write(
            f"All agree: {Table.objects.exclude(began_at=None).count():,} tables, "
            f"{Draw.objects.exclude(held_at=None).count():,} draws, "
            f"{Event.objects.count():,} events, {Transaction.objects.count():,} transactions."
        )
