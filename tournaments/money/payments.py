"""An entry's money: what is taken, and giving it back."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from accounts.models import User
from core import bulk
from tournaments.events import structure, terms
from tournaments.models import AddOn, Attempt, Entry, Event
from wallet import ledger
from wallet.ledger import Kind, Leg
from wallet.models import Account, Transaction
from wallet.spending import check_spending_limit


def account_for(event: Event, who: str) -> Account:
    """Of the pool, the house, the dealers or the charity."""
    return ledger.accounts([_name(event, who)])[0]


def _name(event: Event, who: str) -> ledger.AccountName:
    return Account.Kind(who).value, None, event.reference if who == Account.Kind.POOL else ""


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
    """Store and charge each one's first attempt. The caller has checked their limits.

    A new position is taken each time somebody enters, so entering again pays again (M2).
    """
    paid: Sequence[int | None] = [None] * len(entries)
    if event.cost:
        names = [_name(event, Account.Kind.POOL), _name(event, event.fee_to)]
        names += [(Account.Kind.PLAYER.value, entry.user_id, "") for entry in entries]
        pool, fee_to, *wallets = ledger.accounts(names)
        credits = [(pool, event.buy_in), (fee_to, event.fee)]
        outside = ledger.outside_account() if cashier else None
        postings = [
            ledger.Posting(f"entry:{event.pk}:{entry.position}", _legs(wallet, credits, outside))
            for entry, wallet in zip(entries, wallets, strict=True)
        ]
        memo = _memo(f"Entry to {event.name}", cashier)
        like = Transaction(kind=Kind.ENTRY, memo=memo, reference=event.reference, by=cashier)
        paid = ledger.post_new(like, postings)
    first = Attempt(buy_in=event.buy_in, fee=event.fee, tender=_tender(cashier))
    rows = [(entry.pk, payment) for entry, payment in zip(entries, paid, strict=True)]
    bulk.append(first, ["entry_id", "payment_id"], rows)


def charge_reentry(entry: Entry, number: int, cashier: User | None) -> Attempt:
    event = entry.event
    buy_in, fee = structure.price(event, number)
    credits = [
        (account_for(event, Account.Kind.POOL), buy_in),
        (account_for(event, event.fee_to), fee),
    ]
    key = next_key(event, f"entry:{event.pk}:{entry.position}:{number}:")
    memo = f"Attempt {number} in {event.name}"
    payment = charge(entry, key, Kind.ENTRY, memo, credits, cashier)
    return entry.attempts.create(
        number=number, buy_in=buy_in, fee=fee, tender=_tender(cashier), payment=payment
    )


def next_key(event: Event, prefix: str) -> str:
    """Counted, because what was refunded can be bought again."""
    earlier = Transaction.objects.filter(reference=event.reference, key__startswith=prefix)
    return f"{prefix}{earlier.count()}"


def _tender(cashier: User | None) -> str:
    return (Attempt.Tender.CASH if cashier else Attempt.Tender.WALLET).value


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


def refund_attempt(attempt: Attempt, reason: str, by: User | None = None) -> None:
    """With what was bought for it. It goes back to the wallet; or, if cash, is owed (M6)."""
    entry = attempt.entry
    for add_on in entry.add_ons.filter(round_number=1, attempt=attempt.number):
        refund_add_on(add_on, reason, by)
    if attempt.payment:
        ledger.reverse(attempt.payment, reason, by=by, owing=entry.user)
    attempt.delete()


def refund(entry: Entry, reason: str, by: User | None = None) -> None:
    """Every attempt and every add-on."""
    for add_on in entry.add_ons.all():
        refund_add_on(add_on, reason, by)
    for attempt in entry.attempts.order_by("-number"):
        refund_attempt(attempt, reason, by)


def unrefunded(event: Event) -> QuerySet[Entry]:
    """Entries that still have money in the event."""
    paid = Q(attempts__payment__isnull=False, attempts__payment__reversal=None)
    return terms.entered(event).filter(paid | Q(add_ons__isnull=False)).distinct()
