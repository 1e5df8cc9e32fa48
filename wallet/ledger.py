"""The only code that writes to the ledger.

Only an account that loses money and may not go negative is locked. Credits take no lock, so
entries into one event never wait for its pool or for the house.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS, IntegrityError
from django.db.models import QuerySet, Sum
from django.db.transaction import atomic

from accounts.models import User
from core import bulk, rows
from core.errors import NotAllowedError
from core.prepared import prepared
from wallet import currency
from wallet.models import Account, Line, Note, Transaction
from wallet.money import format_money

Kind = Transaction.Kind
Leg = tuple[Account, int]
AccountName = tuple[str, int | None, str]  # its kind, its user's key and its reference

NEVER_NEGATIVE = (Account.Kind.PLAYER, Account.Kind.HELD, Account.Kind.POOL)
# Money that came from these goes back only when a member of staff says that it has (C1).
OVER_THE_DESK = (Account.Kind.OUTSIDE, Account.Kind.CARD)
_ACCOUNT_COLUMNS = ("id", "kind", "user_id", "reference")


class Posting(NamedTuple):
    key: str
    legs: list[Leg]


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


def card_account() -> Account:
    return _account(Account.Kind.CARD)


def _account(kind: Account.Kind, user: User | None = None, reference: str = "") -> Account:
    return accounts([(kind, user.pk if user else None, reference)])[0]


def accounts(names: Sequence[AccountName]) -> list[Account]:
    """In one query, and in this order. Any that is missing is opened."""
    found = _opened(names) if names else {}
    if missing := [name for name in names if name not in found]:
        bulk.append(Account(), _ACCOUNT_COLUMNS[1:], missing, once=True)
        found |= _opened(missing)
    return [found[name] for name in names]


def _opened(names: Sequence[AccountName]) -> dict[AccountName, Account]:
    users = [user for _, user, _ in names if user]
    others = [(str(kind), reference) for kind, user, reference in names if user is None]
    tests = [f"user_id IN ({rows.marks(users)})"] * bool(users)
    tests += ["user_id IS NULL AND kind = %s AND reference = %s"] * len(others)
    source = f"wallet_account WHERE {' OR '.join(tests)}"
    return {
        tuple(row[1:]): Account.from_db(DEFAULT_DB_ALIAS, _ACCOUNT_COLUMNS, row)
        for row in rows.select(_ACCOUNT_COLUMNS, source, *users, *chain(*others))
    }


def total(lines: QuerySet[Line]) -> int:
    return int(lines.aggregate(total=Sum("amount"))["total"] or 0)


def balance(account: Account) -> int:
    return balances([account]).get(account.pk, 0)


def balances(accounts: Collection[Account]) -> dict[int, int]:
    """By the key of each account that has lines."""
    source = f"wallet_line WHERE account_id IN ({rows.marks(accounts)}) GROUP BY account_id"
    sums = rows.select(["account_id", "sum(amount)"], source, *(one.pk for one in accounts))
    return {key: int(held) for key, held in sums}


def wallet_lines(user: User) -> QuerySet[Line]:
    return Line.objects.filter(account__user=user, account__kind=Account.Kind.PLAYER)


@prepared
def _wallet_totals(user_id: int) -> QuerySet[Line, Any]:
    lines = Line.objects.filter(account__user=user_id, account__kind=Account.Kind.PLAYER)
    return lines.values_list("account").annotate(total=Sum("amount"))


def wallet_balance(user: User) -> int:
    """One query that writes nothing, for pages."""
    return sum(int(amount) for _, amount in _wallet_totals(user.pk))


def owed_lines(user: User) -> QuerySet[Line]:
    return Line.objects.filter(account__user=user, account__kind=Account.Kind.OWED)


def lock(accounts: Iterable[Account]) -> None:
    """Until this transaction ends, nobody else can take money out of these accounts."""
    # One order prevents deadlock; `no_key` lets others go on adding lines that credit them.
    if keys := [account.pk for account in accounts]:
        source = f"wallet_account WHERE id IN ({rows.marks(keys)}) ORDER BY id"
        rows.select(["id"], source, *keys, lock=True)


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
    if not (legs := _checked(key, legs)):
        return None
    draft = Transaction(key=key, kind=kind, memo=memo, reference=reference, by=by)
    return _record(draft, legs, note)


def post_new(like: Transaction, postings: Sequence[Posting]) -> list[int]:
    """Many transactions that differ from `like` only in their keys and legs. Gives their ids.

    It is for a caller whose own lock makes sure that no key has been used, and each must move
    money. Any refusal, such as the database's of a used key, ends the caller's transaction.
    """
    postings = [Posting(key, _checked(key, legs)) for key, legs in postings]
    debits = _guarded_debits([leg for _, legs in postings for leg in legs])
    lines = [(key, account.pk, amount) for key, legs in postings for account, amount in legs]
    with atomic(savepoint=False):
        lock(debits)
        check_funds(debits)
        return write_all(like, ["key"], [(key,) for key, _ in postings], lines)


def write_all(
    like: Transaction, names: Sequence[str], values: Sequence[bulk.Row], lines: Sequence[bulk.Row]
) -> list[int]:
    """Copies of `like` that differ in the named fields. Gives their ids.

    A line is a transaction's key, an account's id and an amount. The caller has locked and checked
    the accounts that lose money.
    """
    like.currency = currency.for_posting()
    _write_lines(lines)
    return bulk.insert(like, names, values)


def _checked(key: str, legs: list[Leg]) -> list[Leg]:
    """Without those that move nothing."""
    if any(type(amount) is not int for _, amount in legs):
        raise TypeError("Amounts are integers of the minor unit.")
    if sum(amount for _, amount in legs):
        raise ValueError(f"The legs of {key} do not add up to zero.")
    if not 0 < len(key) <= 200:
        raise ValueError("A key has 1 to 200 characters.")
    return [(account, amount) for account, amount in legs if amount]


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
            (owed_account(owing) if account.kind in OVER_THE_DESK else account, amount)
            for account, amount in legs
        ]
    return _record(reversal, legs, note)


def _record(draft: Transaction, legs: list[Leg], note: str) -> Transaction:
    debits = _guarded_debits(legs)
    try:
        with atomic():
            draft.currency = currency.for_posting()
            lock(debits)
            # Looked up under the lock, or a repeat would be told that the money is gone.
            earlier = _stored(draft.key)
            if earlier is None:
                check_funds(debits)
                _write_lines([(draft.key, account.pk, amount) for account, amount in legs])
                bulk.create([draft])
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


def _write_lines(lines: Sequence[bulk.Row]) -> None:
    bulk.append(Line(), ["transaction_id", "account_id", "amount"], lines)


def _stored(key: str) -> Transaction | None:
    return next(iter(rows.load(Transaction, '"key" = %s', key)), None)


def unused(keys: Sequence[str]) -> list[str]:
    source = f'wallet_transaction WHERE "key" IN ({rows.marks(keys)})'
    used = {key for (key,) in rows.select(['"key"'], source, *keys)}
    return [key for key in keys if key not in used]


def _guarded_debits(legs: list[Leg]) -> dict[Account, int]:
    taken: Counter[Account] = Counter()
    for account, amount in legs:
        if account.kind in NEVER_NEGATIVE:
            taken[account] -= amount
    return +taken


def check_funds(debits: dict[Account, int]) -> None:
    held = balances(debits) if debits else {}
    for account, needed in debits.items():
        if (available := held.get(account.pk, 0)) < needed:
            holder = "wallet" if account.user_id else "prize pool"
            raise InsufficientFundsError(
                f"Not enough money: this needs {format_money(needed)}, "
                f"and the {holder} holds {format_money(available)}."
            )
