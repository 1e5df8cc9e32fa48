"""Giving back what many players have paid, a batch at a time (M6)."""

from collections.abc import Iterator, Sequence

from django.db.models import QuerySet

from accounts.models import User
from core import bulk
from tournaments.events import terms
from tournaments.models import AddOn, Event
from tournaments.money import house
from tournaments.running import chores
from wallet import bulk_ledger, ledger


def of_event(event: Event, reason: str, by: User | None) -> Iterator[chores.Batch]:
    """The buy-in, the fee and every add-on go back to the wallet; or, if cash, are owed."""
    yield from of_add_ons(AddOn.objects.filter(entry__event=event), reason, by)
    paid = terms.attempts(event).filter(payment__isnull=False, payment__reversal=None)
    pool = bulk_ledger.Funds(ledger.pool_account(event.reference))
    for some in bulk.batches(bulk.fetch(paid.order_by("pk"), "payment", "entry__user")):
        mirrors = bulk_ledger.mirrors({row[0]: row[1] for row in some})
        yield chores.batch(bulk_ledger.reverse_all, mirrors, reason, by=by, out_of=pool)
    # A reopened event may have had the house's money paid in.
    yield chores.batch(house.take_out, event, house.NOTHING, by)


def of_add_ons(
    add_ons: QuerySet[AddOn], reason: str, by: User | None = None
) -> Iterator[chores.Batch]:
    for some in bulk.batches(bulk.fetch(add_ons.order_by("pk"), "pk", "payment", "entry__user")):
        mirrors = bulk_ledger.mirrors({payment: user for _, payment, user in some if payment})
        yield chores.batch(_refund_add_ons, [row[0] for row in some], mirrors, reason, by)


def _refund_add_ons(
    ids: list[int], mirrors: Sequence[bulk_ledger.Mirror], reason: str, by: User | None
) -> None:
    bulk_ledger.reverse_all(mirrors, reason, by=by)
    AddOn.objects.filter(pk__in=ids).delete()
