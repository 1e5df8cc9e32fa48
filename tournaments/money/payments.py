"""An entry's money: what is taken, and giving it back."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from accounts.models import User
from tournaments.events import terms
from tournaments.models import AddOn, Entry, Event
from wallet import ledger
from wallet.ledger import Kind, Leg
from wallet.models import Account, Transaction
from wallet.spending import check_spending_limit


def charge(
    entry: Entry, key: str, kind: Kind, memo: str, credits: list[Leg], cashier: User | None
) -> Transaction | None:
    """From the wallet; or, with a cashier, in cash, which leaves the wallet's balance alone."""
    check_spending_limit(entry.user, sum(amount for _, amount in credits))
    outside = ledger.outside_account() if cashier else None
    legs = _legs(ledger.player_account(entry.user), credits, outside)
    memo = _memo(memo, cashier)
    return ledger.post(key, kind, memo, legs, reference=entry.event.reference, by=cashier)


def charge_entries(event: Event, entries: Sequence[Entry], cashier: User | None) -> None:
    """Sets the `payment` of each. The caller holds the event's lock, and has checked their limits.

    A new position is taken each time somebody enters, so entering again pays again (M2).
    """
    if not event.cost:
        return
    names: list[ledger.AccountName] = [
        (Account.Kind.POOL.value, None, event.reference),
        (Account.Kind.HOUSE.value, None, ""),
        *((Account.Kind.PLAYER.value, entry.user_id, "") for entry in entries),
    ]
    pool, house, *wallets = ledger.accounts(names)
    credits = [(pool, event.buy_in), (house, event.fee)]
    outside = ledger.outside_account() if cashier else None
    postings = [
        ledger.Posting(f"entry:{event.pk}:{entry.position}", _legs(wallet, credits, outside))
        for entry, wallet in zip(entries, wallets, strict=True)
    ]
    memo = _memo(f"Entry to {event.name}", cashier)
    like = Transaction(kind=Kind.ENTRY, memo=memo, reference=event.reference, by=cashier)
    for entry, payment_id in zip(entries, ledger.post_new(like, postings), strict=True):
        entry.payment_id = payment_id


def _legs(wallet: Account, credits: list[Leg], outside: Account | None) -> list[Leg]:
    """Cash comes from `outside`, and passes through the wallet."""
    cost = sum(amount for _, amount in credits)
    cash = [(outside, -cost), (wallet, cost)] if outside else []
    return [*cash, (wallet, -cost), *credits]


def _memo(memo: str, cashier: User | None) -> str:
    return f"{memo}, in cash" if cashier else memo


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
