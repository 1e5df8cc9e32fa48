"""What the house puts into a pool for the prizes, and what is left over after them (E9, E10)."""

from typing import NamedTuple

from django.db.models import Q

from accounts.models import User
from tournaments.models import Event
from tournaments.money import payments, prize_pool
from wallet import ledger
from wallet.models import Account, Line, Transaction

Kind = Transaction.Kind
_MEMOS = {
    Kind.ADDED: "Added to the pool of {}",
    Kind.GUARANTEE: "Guarantee for {}",
    Kind.SURPLUS: "Left after the prizes of {}",
}


class Part(NamedTuple):
    """Each is what goes into the pool, so a surplus is negative."""

    added: int = 0
    guarantee: int = 0  # also makes up fixed prizes that the pool cannot pay
    surplus: int = 0


NOTHING = Part()


def part_due(event: Event, prizes: int) -> Part:
    """With nothing to divide it, the house's own top-up is not paid in to be given away."""
    held = prize_pool.takings(event) + event.added
    return Part(event.added, max(0, prizes - held), min(0, prizes - held))


def part_booked(event: Event) -> Part:
    lines = Line.objects.filter(
        account__kind=Account.Kind.POOL, transaction__reference=event.reference
    )
    own = Transaction.objects.filter(reference=event.reference, kind__in=list(_MEMOS))
    if not own.exists():
        return NOTHING
    return Part(
        *(
            ledger.total(
                lines.filter(Q(transaction__kind=kind) | Q(transaction__reverses__kind=kind))
            )
            for kind in _MEMOS
        )
    )


def pay_in(event: Event, wanted: Part, by: User | None = None) -> None:
    """Whatever of it adds to the pool. Do this before money leaves, and `take_out` after."""
    _move(event, wanted, by, sign=1)


def take_out(event: Event, wanted: Part, by: User | None = None) -> None:
    _move(event, wanted, by, sign=-1)


def _move(event: Event, wanted: Part, by: User | None, sign: int) -> None:
    for (kind, memo), want, have in zip(_MEMOS.items(), wanted, part_booked(event), strict=True):
        if (amount := want - have) * sign <= 0:
            continue
        other = payments.account_for(event, event.fee_to if kind == Kind.SURPLUS else "house")
        earlier = Transaction.objects.filter(reference=event.reference, kind=kind).count()
        ledger.post(
            f"{kind}:{event.pk}" + f":{earlier}" * bool(earlier),
            kind,
            memo.format(event.name),
            [(other, -amount), (ledger.pool_account(event.reference), amount)],
            reference=event.reference,
            by=by,
        )
