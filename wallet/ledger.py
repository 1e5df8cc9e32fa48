"""With `bulk_ledger`, the only code that writes to the ledger.

Only an account that loses money and may not go negative is locked. Credits take no lock, so
entries into one event never wait for its pool or for the house.
"""

from collections import Counter
from collections.abc import Iterable

from django.core.exceptions import ImproperlyConfigured
from django.db import DEFAULT_DB_ALIAS, IntegrityError
from django.db.models import QuerySet, Sum
from django.db.transaction import atomic

from accounts.models import User
from core.database import scalar
from core.errors import NotAllowedError
from wallet.models import Account, Line, Note, Transaction
from wallet.money import currency_code, format_money

Kind = Transaction.Kind
Leg = tuple[Account, int]

NEVER_NEGATIVE = (Account.Kind.PLAYER, Account.Kind.HELD, Account.Kind.POOL)


class InsufficientFundsError(NotAllowedError):
    pass


class KeyReusedError(NotAllowedError):
    """An idempotency key came back with other amounts or accounts."""


def player_account(user: User) -> Account:
    return _account(Account.Kind.PLAYER, user=user)


def held_account(user: User) -> Account:
    return _account(Account.Kind.HELD, user=user)


def owed_account(user: User) -> Account:
    return _account(Account.Kind.OWED, user=user)


def pool_account(reference: str) -> Account:
    return _account(Account.Kind.POOL, reference=reference)


def house_account() -> Account:
    return _account(Account.Kind.HOUSE)


def dealers_account() -> Account:
    return _account(Account.Kind.DEALERS)


def outside_account() -> Account:
    return _account(Account.Kind.OUTSIDE)


def _account(kind: Account.Kind, user: User | None = None, reference: str = "") -> Account:
    owner, key = (
        ("user_id = %s", user.pk) if user else ("user_id IS NULL AND reference = %s", reference)
    )
    found = scalar(f"SELECT id FROM wallet_account WHERE kind = %s AND {owner}", kind.value, key)
    if found is None:
        return Account.objects.get_or_create(kind=kind, user=user, reference=reference)[0]
    stored = {"id": found, "kind": kind.value, "user_id": user and user.pk, "reference": reference}
    return Account.from_db(DEFAULT_DB_ALIAS, list(stored), list(stored.values()))


def total(lines: QuerySet[Line]) -> int:
    return int(lines.aggregate(total=Sum("amount"))["total"] or 0)


def balance(account: Account) -> int:
    return total(Line.objects.filter(account=account))


def wallet_lines(user: User) -> QuerySet[Line]:
    return Line.objects.filter(account__user=user, account__kind=Account.Kind.PLAYER)


def wallet_balance(user: User) -> int:
    """One query that writes nothing, for pages."""
    return total(wallet_lines(user))


def owed_lines(user: User) -> QuerySet[Line]:
    return Line.objects.filter(account__user=user, account__kind=Account.Kind.OWED)


def lock(accounts: Iterable[Account]) -> None:
    """Until this transaction ends, nobody else can take money out of these accounts."""
    # One order prevents deadlock; `no_key` lets others go on adding lines that credit them.
    rows = Account.objects.filter(pk__in=[account.pk for account in accounts]).order_by("pk")
    list(rows.select_for_update(no_key=True).values_list("pk"))


def post(
    key: str,
    kind: Kind,
    memo: str,
    legs: list[Leg],
    *,
    reference: str = "",
    by: User | None = None,
    note: str = "",
) -> Transaction | None:
    """Move money, once per key. Legs add up to zero, and a positive one credits its account.

    The memo is kept for good, so whatever a person typed goes in the note.
    """
    if any(type(amount) is not int for _, amount in legs):
        raise TypeError("Amounts are integers of the minor unit.")
    if sum(amount for _, amount in legs):
        raise ValueError(f"The legs of {key} do not add up to zero.")
    if not 0 < len(key) <= 200:
        raise ValueError("A key has 1 to 200 characters.")
    legs = [(account, amount) for account, amount in legs if amount]
    if not legs:
        return None
    draft = Transaction(key=key, kind=kind, memo=memo, reference=reference, by=by)
    return _record(draft, legs, note)


def reverse(
    transaction: Transaction,
    reason: str,
    *,
    by: User | None = None,
    note: str = "",
    owing: User | None = None,
) -> Transaction:
    """Undo a transaction with its mirror image. Asking again returns the same reversal.

    With `owing`, no cash changes hands: what came in or went out is owed to or by that person.
    """
    if not reason.strip():
        raise NotAllowedError("A reversal needs a reason.")
    if transaction.reverses_id is not None:
        raise NotAllowedError("A reversal cannot be reversed. Record the transaction again.")
    reversal = Transaction(
        key=f"reversal:{transaction.pk}",
        kind=Kind.REVERSAL,
        memo=reason.strip(),
        reference=transaction.reference,
        # By id: assigning the object would cache this draft as its `.reversal`.
        reverses_id=transaction.pk,
        by=by,
    )
    lines = transaction.lines.select_related("account").order_by("-pk")
    legs = [(line.account, -line.amount) for line in lines]
    if owing:
        legs = [
            (owed_account(owing) if account.kind == Account.Kind.OUTSIDE else account, amount)
            for account, amount in legs
        ]
    return _record(reversal, legs, note)


def check_currency() -> None:
    kept_in = scalar("SELECT currency FROM wallet_transaction ORDER BY id LIMIT 1")
    if kept_in not in (None, currency_code()):
        raise ImproperlyConfigured(
            f"This ledger has entries in {kept_in}, but CUTCARD_CURRENCY is {currency_code()}. "
            f"Set it back to {kept_in}, or start a new site with an empty database."
        )


def _record(draft: Transaction, legs: list[Leg], note: str) -> Transaction:
    check_currency()
    draft.currency = currency_code()
    debits = _guarded_debits(legs)
    try:
        with atomic():
            lock(debits)
            # Looked up under the lock, or a repeat would be told that the money is gone.
            earlier = _stored(draft.key)
            if earlier is None:
                check_funds(debits)
                Line.objects.bulk_create(
                    Line(transaction_id=draft.key, account=account, amount=amount)
                    for account, amount in legs
                )
                draft.save()
                if note:
                    Note.objects.create(transaction=draft, text=note)
                return draft
    except IntegrityError:
        # With nothing to lock, two writers can both find the key unused. One of them wins.
        earlier = _stored(draft.key)
        if earlier is None:
            raise
    stored = sorted(earlier.lines.values_list("account", "amount"))
    if earlier.kind != draft.kind or stored != sorted((to.pk, amount) for to, amount in legs):
        raise KeyReusedError(f"This was already recorded with other details ({earlier}).")
    return earlier


def _stored(key: str) -> Transaction | None:
    found = scalar('SELECT id FROM wallet_transaction WHERE "key" = %s', key)
    return Transaction.objects.get(pk=found) if found else None


def _guarded_debits(legs: list[Leg]) -> dict[Account, int]:
    taken: Counter[Account] = Counter()
    for account, amount in legs:
        if account.kind in NEVER_NEGATIVE:
            taken[account] -= amount
    return +taken


def check_funds(debits: dict[Account, int]) -> None:
    for account, needed in debits.items():
        if (available := balance(account)) < needed:
            holder = "wallet" if account.user_id else "prize pool"
            raise InsufficientFundsError(
                f"Not enough money: this needs {format_money(needed)}, "
                f"and the {holder} holds {format_money(available)}."
            )
