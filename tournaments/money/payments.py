"""An entry's money: what is taken, and giving it back."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from accounts.models import User
from core import bulk
from tournaments.events import structure, terms
from tournaments.models import AddOn, Attempt, Entry, Event
from tournaments.money import tenders, won_seats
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
    entry: Entry,
    key: str,
    kind: Kind,
    memo: str,
    credits: list[Leg],
    cashier: User | None,
    tender: str = "",
) -> Transaction | None:
    """Any tender but the wallet leaves the wallet's balance alone."""
    tender = tenders.chosen(tender, cashier)
    if tender in tenders.OWN_MONEY:
        check_spending_limit(entry.user, sum(amount for _, amount in credits))
    legs = _legs(ledger.player_account(entry.user), credits, _source(entry.event, tender))
    memo = tenders.memo(memo, tender)
    return ledger.post(key, kind, memo, legs, reference=entry.event.reference, by=cashier)


def _source(event: Event, tender: str) -> Account | None:
    name = tenders.source(event, tender)
    return ledger.accounts([name])[0] if name else None


def charge_entries(
    event: Event, entries: Sequence[Entry], cashier: User | None, tender: str = ""
) -> None:
    """Store and charge each one's first attempt. The caller has checked their limits.

    A new position is taken each time somebody enters, so entering again pays again (M2).
    """
    tender, price = tenders.chosen(tender, cashier), structure.price(event, 1)
    paid: Sequence[int | None] = [None] * len(entries)
    if (due := tenders.paid_with(tender, price)).total:
        names = [_name(event, Account.Kind.POOL), _name(event, event.fee_to)]
        names += [(Account.Kind.PLAYER.value, entry.user_id, "") for entry in entries]
        pool, fee_to, *wallets = ledger.accounts(names)
        credits, source = [(pool, due.buy_in), (fee_to, due.fee)], _source(event, tender)
        postings = [
            ledger.Posting(f"entry:{event.pk}:{entry.position}", _legs(wallet, credits, source))
            for entry, wallet in zip(entries, wallets, strict=True)
        ]
        memo, kind = tenders.memo(f"Entry to {event.name}", tender), tenders.WAYS[tender].kind
        like = Transaction(kind=kind, memo=memo, reference=event.reference, by=cashier)
        paid = ledger.post_new(like, postings)
    first = Attempt(**tenders.price_with(tender, price)._asdict(), tender=tender)
    rows = [(entry.pk, payment) for entry, payment in zip(entries, paid, strict=True)]
    bulk.append(first, ["entry_id", "payment_id"], rows)


def charge_attempt(attempt: Attempt, cashier: User | None, tender: str = "") -> Attempt:
    """Pay for a re-entry, or for a seat that was reserved, and store it."""
    entry, event, number = attempt.entry, attempt.entry.event, attempt.number
    attempt.tender = tender = tenders.chosen(tender, cashier)
    attempt.buy_in, attempt.fee = tenders.price_with(tender, structure.price(event, number))
    credits = [
        (account_for(event, Account.Kind.POOL), attempt.buy_in),
        (account_for(event, event.fee_to), attempt.fee),
    ]
    key = next_key(f"entry:{event.pk}:{entry.position}:{number}:")
    memo = f"Attempt {number} in {event.name}" if number > 1 else f"Entry to {event.name}"
    kind = tenders.WAYS[tender].kind
    attempt.payment = charge(entry, key, kind, memo, credits, cashier, tender)
    attempt.save()
    return attempt


def next_key(prefix: str) -> str:
    """Numbered, because what was refunded can be bought again. It reads no other transaction."""
    first = 0
    while not (free := ledger.unused([f"{prefix}{first + more}" for more in range(8)])):
        first += 8
    return free[0]


def _legs(wallet: Account, credits: list[Leg], source: Account | None) -> list[Leg]:
    """What comes from a source passes through the wallet, which is how it is known as theirs."""
    cost = sum(amount for _, amount in credits)
    passing = [(source, -cost), (wallet, cost)] if source else []
    return [*passing, (wallet, -cost), *credits]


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
    if attempt.tender == Attempt.Tender.SEAT:
        won_seats.give_back(attempt)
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
