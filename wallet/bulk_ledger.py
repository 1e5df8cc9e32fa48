"""Many transactions of one kind with a few statements: an event's prizes, or its refunds.

They are the rows that `ledger.post` and `ledger.reverse` would write, under the same guards.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models import F, Max
from django.db.transaction import atomic

from accounts.models import User
from core import bulk
from wallet import ledger
from wallet.models import Account, Line, Transaction


class Funds:
    """An account that pays out batch after batch, and whose lines are too many to add up for each.

    Whoever takes money out of an account holds its lock, so that line has a higher id than any
    seen here. A credit may be missed, which can only make the sum too low.
    """

    def __init__(self, account: Account) -> None:
        self.account, self._at_least, self._as_of_line = account, 0, 0

    def check(self, needed: int) -> None:
        ledger.lock([self.account])
        last = Line.objects.aggregate(last=Max("pk"))["last"] or 0
        lines = Line.objects.filter(pk__gt=self._as_of_line, pk__lte=last)
        if self._as_of_line:  # As a sum, so that the database goes by id and not by account.
            lines = lines.alias(owner=F("account") + 0).filter(owner=self.account.pk)
        else:
            lines = lines.filter(account=self.account)
        self._at_least, self._as_of_line = self._at_least + ledger.total(lines), last
        if self._at_least < needed:
            ledger.check_funds({self.account: needed})


class Mirror(NamedTuple):
    """The reversal of a transaction, read but not yet recorded."""

    transaction: int
    reference: str
    owing: int  # the user who is owed whatever they paid in cash
    legs: list[tuple[int, str, int]]  # each account's id and kind, and the amount


def pay_all(
    source: Funds, like: Transaction, payments: Sequence[tuple[str, int, int]]
) -> list[int]:
    """Each payment is a new key, a user's id, and an amount for their wallet. Returns their ids."""
    if any(type(amount) is not int or amount <= 0 for _, _, amount in payments):
        raise ValueError("A payment is a whole number of the minor unit, above zero.")
    with atomic():
        source.check(sum(amount for _, _, amount in payments))
        wallets = _accounts(Account.Kind.PLAYER, [user for _, user, _ in payments])
        lines = [
            line
            for key, user, amount in payments
            for line in ((key, source.account.pk, -amount), (key, wallets[user], amount))
        ]
        return ledger.write_all(like, ["key"], [(key,) for key, _, _ in payments], lines)


def mirrors(payers: Mapping[int, int]) -> list[Mirror]:
    """Of these transactions, each given by its id, with the id of the user who paid it."""
    lines = Line.objects.filter(transaction__pk__in=list(payers))
    columns = ("transaction__pk", "transaction__reference", "account", "account__kind", "amount")
    found: dict[int, Mirror] = {}
    last_first = sorted(bulk.fetch(lines, "pk", *columns), key=lambda row: -row[0])
    for _, pk, reference, account, kind, amount in last_first:
        if pk not in found:
            found[pk] = Mirror(pk, reference, payers[pk], [])
        found[pk].legs.append((account, kind, -amount))
    return [found[pk] for pk in payers]


def reverse_all(
    reversals: Sequence[Mirror], reason: str, *, by: User | None, out_of: Funds | None = None
) -> None:
    """As `ledger.reverse` with `owing`. Those that have been reversed already are passed over."""
    with atomic():
        earlier = Transaction.objects.filter(reverses__in=[one.transaction for one in reversals])
        done = {pk for (pk,) in bulk.fetch(earlier, "reverses")}
        _reverse([one for one in reversals if one.transaction not in done], reason, by, out_of)


def _reverse(reversals: list[Mirror], reason: str, by: User | None, out_of: Funds | None) -> None:
    outside, guarded = set(map(str, ledger.OVER_THE_DESK)), set(map(str, ledger.NEVER_NEGATIVE))
    in_cash = [one.owing for one in reversals if any(leg[1] in outside for leg in one.legs)]
    owed, taken = _accounts(Account.Kind.OWED, in_cash), defaultdict[int, int](int)
    rows, lines = [], []
    for pk, reference, user, legs in reversals:
        rows.append((key := f"reversal:{pk}", reference, pk))
        for account, kind, amount in legs:
            lines.append((key, owed[user] if kind in outside else account, amount))
            if kind in guarded:
                taken[account] -= amount
    if out_of and (needed := taken.pop(out_of.account.pk, 0)):
        out_of.check(needed)
    debited = Account.objects.filter(pk__in=[pk for pk, amount in taken.items() if amount > 0])
    ledger.lock(debited)
    ledger.check_funds({account: taken[account.pk] for account in debited})
    like = Transaction(kind=ledger.Kind.REVERSAL, memo=reason, by=by)
    ledger.write_all(like, ["key", "reference", "reverses_id"], rows, lines)


def _accounts(kind: Account.Kind, users: list[int]) -> dict[int, int]:
    """Their ids, by user id. Those that are missing are opened."""
    found = ledger.accounts([(kind.value, user, "") for user in users])
    return {user: account.pk for user, account in zip(users, found, strict=True)}
