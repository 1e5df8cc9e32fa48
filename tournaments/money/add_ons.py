"""Extra chips, offered once before each round. The fee goes to the dealers (M5)."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, QuerySet

from accounts.eligibility import check_good_standing
from accounts.models import User
from bracket.models import Berth, Round
from bracket.rounds import whereabouts
from bracket.rounds.whereabouts import Whereabouts
from core import bulk
from core.errors import NotAllowedError
from tournaments.events import terms
from tournaments.models import AddOn, Entry, Event
from tournaments.money import payments
from tournaments.running.locking import changing
from wallet import ledger
from wallet.models import Transaction
from wallet.money import to_minor


class Offer(NamedTuple):
    round_number: int
    round_title: str
    chips: int
    fee: int


def offer_for_round(event: Event, number: int) -> Offer | None:
    planned = terms.current_plan(event)[number - 1]
    chips, fee = planned.rules.add_on_chips, to_minor(planned.rules.add_on_fee)
    return Offer(number, planned.title, chips, fee) if chips else None


def _coming_round(event: Event, entry: Entry, where: Whereabouts | None = None) -> int | None:
    if event.has_ended or event.is_paying_out or entry.status != Entry.Status.ENTERED:
        return None
    if entry.entrant.bracket_id is None:
        return None if event.has_begun else 1
    where = where or whereabouts.locate(entry.entrant)
    if where.round is None:
        return None
    # A wildcard seat is known only moments before its round, so those who hope for one may buy.
    # In a room, people also buy it as they sit down.
    dealt = where.round.status in (Round.Status.PLAYING, Round.Status.FINISHED)
    dealt |= where.state is whereabouts.State.SEATED and where.table is not None
    return where.round.number if where.still_in and not dealt else None


def offer(event: Event, entry: Entry, where: Whereabouts | None = None) -> Offer | None:
    """What this player can buy now. `where` is for a caller who has located them already."""
    number = _coming_round(event, entry, where)
    offered = offer_for_round(event, number) if number else None
    bought = offered and entry.add_ons.filter(round_number=offered.round_number).exists()
    return None if bought else offered


def buy(event_id: int, user: User, round_number: int, *, cashier: User | None = None) -> None:
    """The round is named, so a repeated request can never buy the next round's."""
    check_good_standing(user)
    with changing(event_id) as event:
        entry = terms.entered(event).filter(user=user).first()
        if entry and entry.add_ons.filter(round_number=round_number).exists():
            return
        offered = offer(event, entry) if entry else None
        if entry is None or offered is None or offered.round_number != round_number:
            raise NotAllowedError("That add-on is not on offer now.")
        # Counted, because one that was refunded can be bought again.
        prefix = f"add-on:{entry.pk}:{round_number}:"
        earlier = Transaction.objects.filter(reference=event.reference, key__startswith=prefix)
        payment = payments.charge(
            entry,
            f"{prefix}{earlier.count()}",
            ledger.Kind.ADD_ON,
            f"Add-on for the {offered.round_title} of {event.name}",
            [(ledger.dealers_account(), offered.fee)],
            cashier,
        )
        entry.add_ons.create(round_number=round_number, chips=offered.chips, payment=payment)
        entry.entrant.berths.filter(round__number=round_number).update(
            chips=F("chips") + offered.chips
        )


def is_unplayed(add_on: AddOn) -> bool:
    return _coming_round(add_on.entry.event, add_on.entry) == add_on.round_number


def take_back(add_on: AddOn) -> None:
    """Its chips leave the stack. The caller holds the event's lock, and returns the fee."""
    berths = add_on.entry.entrant.berths.filter(round__number=add_on.round_number)
    berths.update(chips=F("chips") - add_on.chips)
    add_on.delete()


def chips_bought(
    event: Event, round_: Round, entrants: Sequence[int] | None = None
) -> dict[int, int]:
    """By user id: for those with these entrant ids, or for all."""
    whose = {"entry__event": event} if entrants is None else {"entry__entrant__in": entrants}
    bought = AddOn.objects.filter(**whose, round_number=round_.number)
    return {row[0]: row[1] for row in bulk.fetch(bought, "entry__user", "chips")}


def unused(event: Event) -> QuerySet[AddOn]:
    """Those bought for a round in which the buyer was never seated."""
    seated = Berth.objects.filter(
        entrant=OuterRef("entry__entrant"), round__number=OuterRef("round_number")
    )
    return AddOn.objects.filter(~Exists(seated), entry__event=event)
