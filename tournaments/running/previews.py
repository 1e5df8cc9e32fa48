"""Showing what an action would do by doing it, and rolling it back."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction

from tournaments.models import Event
from tournaments.running.locking import lock
from wallet.money import format_money


def fingerprint(effect: Iterable[str]) -> str:
    """Sent back with a confirmation, so that nobody confirms other than what they were shown."""
    return hashlib.sha256("\n".join(effect).encode()).hexdigest()


@contextmanager
def trial(event: Event) -> Iterator[Event]:
    """A fresh copy of the event to act on. Nothing is stored, sent or queued."""
    with transaction.atomic():
        yield lock(event.pk)
        transaction.set_rollback(True)


@contextmanager
def prize_changes(event: Event, lines: list[str]) -> Iterator[None]:
    """Adds a line for each prize that the enclosed work changes."""

    def prizes() -> dict[int, tuple[str, int, bool]]:
        rows = event.entries.filter(prize__gt=0).order_by("place", "position")
        return {
            pk: (name, prize, cash is not None)
            for pk, name, prize, cash in rows.values_list(
                "pk", "user__name", "prize", "cash_payout"
            )
        }

    before = prizes()
    yield
    after = prizes()
    for pk, (name, _, _) in (after | before).items():
        _, old, in_cash = before.get(pk, (name, 0, False))
        new = after[pk][1] if pk in after else 0
        if not old:
            lines.append(f"{name} is paid {format_money(new)}.")
        elif old != new:
            paid = f", and {format_money(new)} is paid instead" if new else ""
            cash = " It was paid in cash: collect that first." if in_cash else ""
            lines.append(f"{name}’s prize of {format_money(old)} is reversed{paid}.{cash}")
