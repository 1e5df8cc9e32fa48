"""Putting right a payment that was recorded as cash and made by card, or the other way round."""

from accounts.models import User
from core.errors import NotAllowedError
from tournaments.models import Entry, Event
from tournaments.money import cash, tenders
from tournaments.money.tenders import Tender
from tournaments.running import chores
from tournaments.running.locking import changing
from tournaments.staff import log
from wallet import ledger
from wallet.models import Account, Transaction
from wallet.money import format_money
from wallet.rules import already_done

_OTHER: dict[str, str] = {Account.Kind.OUTSIDE: Tender.CARD, Account.Kind.CARD: Tender.CASH}


def other_tenders(entry: Entry) -> dict[int, str]:
    """By transaction id: each standing payment at the desk, and what it could have been instead."""
    own = [*entry.attempts.values_list("payment"), *entry.add_ons.values_list("payment")]
    payments = Transaction.objects.filter(pk__in=[pk for (pk,) in own if pk], reversal=None)
    found = payments.filter(lines__account__kind__in=list(_OTHER))
    return {pk: _OTHER[kind] for pk, kind in found.values_list("pk", "lines__account__kind")}


def retender(event_id: int, entry_id: int, transaction_id: int, *, by: User) -> str:
    """The payment is recorded again, under the cashier who took it. Gives the tender it now has."""
    with changing(event_id) as event:
        # Their refunds are planned with no lock, and would miss the new payment.
        chores.check_done(event, Event.Chore.REFUNDS, Event.Chore.PAYOUT)
        entry = cash.held_entry(event, entry_id, by)
        if earlier := cash.history(entry).filter(reverses=transaction_id).first():
            raise already_done("changed or refunded", earlier.by, earlier.created_at, "")
        if (tender := other_tenders(entry).get(transaction_id)) is None:
            raise NotAllowedError("That payment was not made at the desk.")
        old, by_card = Transaction.objects.get(pk=transaction_id), tender == Tender.CARD
        source = ledger.card_account() if by_card else ledger.outside_account()
        legs = [
            (source if line.account.kind in _OTHER else line.account, line.amount)
            for line in old.lines.select_related("account").order_by("pk")
        ]
        memo = tenders.memo(old.memo.rpartition(", ")[0], tender)
        # First, since a pool that has been paid out could not give the old one back.
        new = ledger.post(
            f"tender:{old.pk}",
            ledger.Kind(old.kind),
            memo,
            legs,
            reference=old.reference,
            by=old.by,
        )
        ledger.reverse(old, f"Recorded in error: {old.memo}", by=by)
        entry.attempts.filter(payment=old).update(payment=new, tender=tender)
        entry.add_ons.filter(payment=old).update(payment=new)
        detail = f"{format_money(cash.moved(old))} was paid {tenders.WAYS[tender].words}."
        log.record(event, by, "Corrected a tender", player=entry.user, detail=detail)
    return tender
