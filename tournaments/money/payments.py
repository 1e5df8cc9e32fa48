"""An entry's money: what is taken, and giving it back."""

from django.db.models import Q, QuerySet

from accounts.models import User
from tournaments.events import terms
from tournaments.models import AddOn, Entry, Event
from wallet import ledger
from wallet.ledger import Kind, Leg
from wallet.models import Transaction
from wallet.spending import check_spending_limit


def charge(
    entry: Entry, key: str, kind: Kind, memo: str, credits: list[Leg], cashier: User | None
) -> Transaction | None:
    """From the wallet; or, with a cashier, in cash, which leaves the wallet's balance alone."""
    cost = sum(amount for _, amount in credits)
    wallet = ledger.player_account(entry.user)
    check_spending_limit(entry.user, cost)
    legs = [(wallet, -cost), *credits]
    if cashier:
        legs, memo = [(ledger.outside_account(), -cost), (wallet, cost), *legs], f"{memo}, in cash"
    return ledger.post(key, kind, memo, legs, reference=entry.event.reference, by=cashier)


def charge_entry(event: Event, entry: Entry, cashier: User | None) -> Transaction | None:
    """A new position is taken each time somebody enters, so entering again pays again (M2)."""
    credits = [
        (ledger.pool_account(event.reference), event.buy_in),
        (ledger.house_account(), event.fee),
    ]
    key = f"entry:{event.pk}:{entry.position}"
    return charge(entry, key, Kind.ENTRY, f"Entry to {event.name}", credits, cashier)


def check_affordable(user: User, amount: int) -> None:
    """Before several charges, so that a refusal speaks of their sum and not of the last."""
    check_spending_limit(user, amount)
    ledger.check_funds({ledger.player_account(user): amount})


def refund_add_on(add_on: AddOn, reason: str, by: User | None = None) -> None:
    if add_on.payment:
        ledger.reverse(add_on.payment, reason, by=by, owing=add_on.entry.user)
    add_on.delete()


def refund(entry: Entry, reason: str, by: User | None = None) -> None:
    """The buy-in, the fee and every add-on go back to the wallet; or, if cash, are owed (M6)."""
    for add_on in entry.add_ons.all():
        refund_add_on(add_on, reason, by)
    if entry.payment:
        ledger.reverse(entry.payment, reason, by=by, owing=entry.user)


def unrefunded(event: Event) -> QuerySet[Entry]:
    """Entries that still have money in the event."""
    paid = Q(payment__isnull=False, payment__reversal=None) | Q(add_ons__isnull=False)
    return terms.entered(event).filter(paid).distinct()
