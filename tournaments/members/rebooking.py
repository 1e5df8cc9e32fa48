"""Moving a person's money to their other record, by new transactions alone.

An event knows what it paid and owes by whose accounts its lines are in. So a prize or a write-off
is reversed and booked again, and later corrections and the audit find it where they look.
"""

from accounts.models import User
from tournaments.models import Entry, Event
from tournaments.money import owing, payments
from wallet import ledger
from wallet.ledger import Kind, Leg
from wallet.models import Account, Transaction

_MEMO = "Merged records"


class Rebooking:
    """The caller holds the locks of both people and of each event."""

    def __init__(self, kept: User, duplicate: User, by: User) -> None:
        self._kept, self._duplicate, self._by = kept, duplicate, by
        self._reference, self._posted, self._lent = f"merge:{duplicate.pk}", 0, 0
        self._from, self._to = ledger.player_account(duplicate), ledger.player_account(kept)
        ledger.lock([self._from, self._to])

    def _post(self, kind: Kind, legs: list[Leg], event: Event | None = None) -> None:
        self._posted += 1
        reference = event.reference if event else self._reference
        key = f"{self._reference}:{self._posted}"
        ledger.post(key, kind, _MEMO, legs, reference=reference, by=self._by)

    def _set_off(self, user: User, to_wallet: int, event: Event | None = None) -> None:
        legs = [(ledger.owed_account(user), -to_wallet), (ledger.player_account(user), to_wallet)]
        self._post(Kind.SET_OFF, legs, event)

    def move_entry(self, entry: Entry) -> None:
        """Its prize, whether or not that has been handed over, and what is owed either way."""
        event = entry.event
        handed_over = entry.prize - owing.booked_for(entry).prize
        if entry.prize_payment:
            self._set_off(self._duplicate, handed_over, event)
            # What they have spent of it is lent for now, and `finish` takes it back.
            self._set_off(self._duplicate, lent := max(0, entry.prize - ledger.balance(self._from)))
            self._lent += lent
            key = payments.next_key(f"prize:{entry.pk}:")
            entry.prize_payment = self._book_again(entry.prize_payment, key)
            entry.save(update_fields=["prize_payment"])
            self._set_off(self._kept, -handed_over, event)
        for write_off in _standing_write_offs(event, self._duplicate):
            self._book_again(write_off, f"{self._reference}:write-off:{write_off.pk}")
        self.move_what_is_owed(event)

    def _book_again(self, old: Transaction, key: str) -> Transaction | None:
        ledger.reverse(old, _MEMO, by=self._by)
        legs = [
            (self._counterpart(line.account), line.amount)
            for line in old.lines.select_related("account").order_by("pk")
        ]
        return ledger.post(
            key, Kind(old.kind), old.memo, legs, reference=old.reference, by=self._by
        )

    def _counterpart(self, account: Account) -> Account:
        if account.user_id != self._duplicate.pk:
            return account
        return ledger.accounts([(account.kind, self._kept.pk, "")])[0]

    def move_what_is_owed(self, event: Event) -> None:
        lines = ledger.owed_lines(self._duplicate).filter(transaction__reference=event.reference)
        if owed := ledger.total(lines):
            accounts = ledger.owed_account(self._duplicate), ledger.owed_account(self._kept)
            self._post(Kind.SET_OFF, [(accounts[0], -owed), (accounts[1], owed)], event)

    def finish(self) -> None:
        left = ledger.balance(self._from)
        self._post(Kind.TO_WALLET, [(self._from, -left), (self._to, left)])
        if self._lent:
            lender = ledger.owed_account(self._duplicate)
            self._post(Kind.SET_OFF, [(self._to, -self._lent), (lender, self._lent)])


def _standing_write_offs(event: Event, user: User) -> list[Transaction]:
    standing = Transaction.objects.filter(reference=event.reference, reversal=None)
    return list(standing.filter(kind=Kind.WRITE_OFF, lines__account__user=user).order_by("pk"))
