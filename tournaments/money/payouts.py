"""Paying prizes from the pool, and taking them back. Whoever writes holds the event's lock."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Q, QuerySet

from accounts.models import User
from core import bulk
from core.errors import NotAllowedError
from tournaments.events import targets, terms
from tournaments.models import Entry, Event
from tournaments.money import add_ons, house, items, owing, prize_pool, refunds, won_seats
from tournaments.outbox import mail
from tournaments.outbox.webhooks import news
from tournaments.running import chores
from wallet import bulk_ledger, ledger
from wallet.ledger import Kind
from wallet.models import Account, Line, Transaction


class _Prize(NamedTuple):
    entry: int
    user: int
    position: int
    amount: int
    key: str
    is_news: bool  # The others hear of a correction, or have no address.


def paying_out(event: Event, by: User | None = None) -> Iterator[chores.Batch]:
    """Bring what has been paid into line with the places, by reversal where it differs."""
    # First, since some may have been sold for the pool.
    yield from refunds.of_add_ons(add_ons.unused(event), f"Add-on not used in {event.name}")
    due, things = prize_pool.prizes_due(event), items.due(event)
    part = house.part_due(event, sum(due.values()) + sum(seat.price for seat in things.seats))
    yield chores.batch(house.pay_in, event, part)
    last_paid = len(prize_pool.paid_places(event))
    may_be_due = Q(place__lte=last_paid) | Q(dealt__gt=0)
    concerned = terms.entered(event).filter(may_be_due | Q(prize__gt=0))
    columns = ("pk", "user", "prize", "position", "user__email")
    rows = bulk.fetch(concerned.order_by("place", "position"), *columns)
    changed = [row for row in rows if row[2] != due.get(row[1], 0)]
    in_debt = {user for (user,) in bulk.fetch(_written_off(event), "account__user")}
    for pk in sorted(pk for pk, user, had, _, _ in changed if had or user in in_debt):
        yield chores.batch(_take_back, event, pk, by)
    if targets.slugs(event):
        yield chores.batch(won_seats.award, won_seats.won_in(event), things.seats, by)
    # Counted, because a prize that was taken back can become due again.
    paid = Transaction.objects.filter(reference=event.reference, kind=Kind.PRIZE)
    earlier = Counter(int(key.split(":")[1]) for (key,) in bulk.fetch(paid, "key"))
    prizes = [
        _Prize(pk, user, position, due[user], f"prize:{pk}:{earlier[pk]}", bool(email and not had))
        for pk, user, had, position, email in changed
        if user in due
    ]
    pool = bulk_ledger.Funds(ledger.pool_account(event.reference))
    for some in bulk.batches(prizes):
        yield chores.batch(_pay, event, some, pool)
    yield chores.batch(house.take_out, event, part)
    yield chores.batch(items.award, event, things)


def _take_back(event: Event, entry_id: int, by: User | None) -> None:
    take_back_prize(event, event.entries.get(pk=entry_id), f"Corrected result of {event.name}", by)


def _pay(event: Event, prizes: Sequence[_Prize], pool: bulk_ledger.Funds) -> None:
    like = Transaction(kind=Kind.PRIZE, memo=f"Prize in {event.name}", reference=event.reference)
    ids = bulk_ledger.pay_all(pool, like, [(one.key, one.user, one.amount) for one in prizes])
    paid = list(zip(prizes, ids, strict=True))
    rows = [(one.entry, one.amount, payment) for one, payment in paid]
    bulk.update(Entry, ["prize", "prize_payment_id"], rows)
    mail.queue_for(mail.PRIZE, [(one.entry, one.position, pk) for one, pk in paid if one.is_news])
    news.prizes_paid(event, [one.entry for one in prizes])
    with_cash = Account.objects.filter(
        user__in=[one.user for one in prizes], kind=Account.Kind.OWED
    )
    if users := [user for (user,) in bulk.fetch(with_cash, "user")]:
        for entry in event.entries.filter(user__in=users).order_by("place", "position"):
            _set_off_cash_in_hand(event, entry)


def _set_off_cash_in_hand(event: Event, entry: Entry) -> None:
    """They still hold the cash of an earlier prize, so only the difference is theirs to spend."""
    if in_hand := min(entry.prize, max(0, -owing.booked_for(entry).cash)):
        memo = f"Prize in {event.name}, already held in cash"
        set_off = _set_off(entry, f"paid:{entry.prize_payment_id}", memo, -in_hand)
        entry.cash_payout = set_off if in_hand == entry.prize else None
        entry.save(update_fields=["cash_payout"])


def take_back_prize(event: Event, entry: Entry, reason: str, by: User | None) -> None:
    """From the wallet. What was paid in cash stays in their hands, and they owe it (C1)."""
    revive_debts(event, reason, by, of=entry)
    if entry.prize_payment is None:
        return
    memo = f"Prize in {event.name} that was paid in cash, now owed back"
    _set_off(
        entry, f"back:{entry.prize_payment_id}", memo, entry.prize - owing.booked_for(entry).prize
    )
    try:
        reversal = ledger.reverse(entry.prize_payment, reason, by=by)
    except ledger.InsufficientFundsError:
        raise NotAllowedError(
            f"{entry.user.name} no longer has the prize in their wallet, so it cannot be taken "
            "back. A cashier must first record its return."
        ) from None
    news.prize_reversed(event, entry)
    entry.prize, entry.prize_payment, entry.cash_payout = 0, None, None
    entry.save(update_fields=["prize", "prize_payment", "cash_payout"])
    mail.queue(mail.CORRECTED, [entry], occasion=reversal.pk)


def revive_debts(event: Event, reason: str, by: User | None, of: Entry | None = None) -> None:
    """What was written off counts again, or a prize or a refund would be paid on top of it."""
    written_off = _written_off(event)
    for line in written_off.filter(account__user=of.user_id) if of else written_off:
        ledger.reverse(line.transaction, reason, by=by)


def _written_off(event: Event) -> QuerySet[Line]:
    return Line.objects.filter(
        account__kind=Account.Kind.OWED,
        transaction__reference=event.reference,
        transaction__kind=Kind.WRITE_OFF,
        transaction__reversal=None,
    )


def _set_off(entry: Entry, key: str, memo: str, to_wallet: int) -> Transaction | None:
    if not to_wallet:
        return None
    legs = [
        (ledger.owed_account(entry.user), -to_wallet),
        (ledger.player_account(entry.user), to_wallet),
    ]
    return ledger.post(f"set-off:{key}", Kind.SET_OFF, memo, legs, reference=entry.event.reference)
