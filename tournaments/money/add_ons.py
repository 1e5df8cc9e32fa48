"""What is sold once for each attempt or round: the rules' add-on, and extras (M5, E15)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, QuerySet

from accounts.eligibility import check_good_standing
from accounts.models import User
from bracket.models import Berth, Round, Session
from bracket.rounds import seating, whereabouts
from bracket.rounds.whereabouts import State, Whereabouts
from core import bulk
from core.errors import NotAllowedError
from tournaments.events import structure, terms
from tournaments.models import AddOn, Entry, Event
from tournaments.money import payments
from tournaments.running.locking import changing
from wallet import ledger
from wallet.money import to_minor


class Offer(NamedTuple):
    round_number: int
    round_title: str
    chips: int
    fee: int
    extra: int = 0  # as in `AddOn`
    name: str = "Add-on"
    to: str = "dealers"
    power_chips: int = 0
    attempt: int = 1


def offers_for_round(event: Event, number: int, attempt: int = 1) -> list[Offer]:
    planned = terms.current_plan(event)[number - 1]
    rules, title = planned.rules, planned.title
    own = [Offer(number, title, rules.add_on_chips, to_minor(rules.add_on_fee), attempt=attempt)]
    return own * bool(rules.add_on_chips) + [
        Offer(
            number, title, one.chips, one.price, index, one.name, one.to, one.power_chips, attempt
        )
        for index, one in enumerate(structure.extras(event), start=1)
    ]


def _coming_round(event: Event, entry: Entry, where: Whereabouts | None = None) -> int | None:
    if event.has_ended or event.is_paying_out or entry.status != Entry.Status.ENTERED:
        return None
    if entry.entrant.bracket_id is None:
        return None if event.has_begun else 1
    where = where or whereabouts.locate(entry.entrant)
    round_, berth = where.round, where.berth
    if round_ is None or not where.still_in or where.state is State.LISTED:
        return None
    if berth and where.state is State.SEATED:  # In a room, people also buy as they sit down.
        session = berth.match.session
        is_open = where.table is None and session.is_undealt and not session.playoff
    elif round_.is_sold:
        coming = entry.entrant.session
        is_open = coming is None or coming.status == Session.Status.WAITING
    else:  # A wildcard seat is known only moments before its round, so hopefuls may buy.
        dealt = round_.status in (Round.Status.PLAYING, Round.Status.FINISHED)
        is_open = not (dealt or event.on_sale)
    return round_.number if is_open else None


def _attempt(entry: Entry, round_number: int) -> int:
    return entry.entrant.attempts if round_number == 1 else 1


def offers(event: Event, entry: Entry, where: Whereabouts | None = None) -> list[Offer]:
    """What this player can buy now. `where` is for a caller who has located them already."""
    number = _coming_round(event, entry, where)
    if not (number and (found := offers_for_round(event, number, _attempt(entry, number)))):
        return []
    own = entry.add_ons.filter(round_number=number, attempt=found[0].attempt)
    bought = set(own.values_list("extra", flat=True))
    return [one for one in found if one.extra not in bought]


def bought(entry: Entry, round_number: int, extra: int, attempt: int | None) -> AddOn | None:
    attempt = attempt or _attempt(entry, round_number)
    return entry.add_ons.filter(round_number=round_number, attempt=attempt, extra=extra).first()


def offered(
    event: Event, entry: Entry | None, number: int, extra: int, attempt: int | None
) -> Offer:
    for one in offers(event, entry) if entry else ():
        if (one.round_number, one.extra, one.attempt) == (number, extra, attempt or one.attempt):
            return one
    raise NotAllowedError(f"That {'extra' if extra else 'add-on'} is not on offer now.")


def buy(
    event_id: int,
    user: User,
    round_number: int,
    *,
    extra: int = 0,
    attempt: int | None = None,
    cashier: User | None = None,
    tender: str = "",
) -> None:
    """The round and the attempt are named, so a repeated request can never buy the next one's."""
    check_good_standing(user)
    with changing(event_id) as event:
        entry = terms.entered(event).filter(user=user).first()
        if entry and bought(entry, round_number, extra, attempt):
            return
        offer = offered(event, entry, round_number, extra, attempt)
        assert entry is not None
        payment = payments.charge(
            entry,
            payments.next_key(f"add-on:{entry.pk}:{round_number}:"),
            ledger.Kind.ADD_ON,
            f"{offer.name} for the {offer.round_title} of {event.name}",
            [(payments.account_for(event, offer.to), offer.fee)],
            cashier,
            tender,
        )
        kept = ("round_number", "attempt", "extra", "name", "chips", "power_chips")
        add_on = entry.add_ons.create(payment=payment, **{one: getattr(offer, one) for one in kept})
        _berths(add_on).update(chips=F("chips") + offer.chips)


def _berths(add_on: AddOn) -> QuerySet[Berth]:
    berths = add_on.entry.entrant.berths
    return berths.filter(round__number=add_on.round_number, attempt=add_on.attempt)


def is_unplayed(add_on: AddOn) -> bool:
    entry, number = add_on.entry, add_on.round_number
    return _coming_round(entry.event, entry) == number and add_on.attempt == _attempt(entry, number)


def take_back(add_on: AddOn) -> None:
    """Its chips leave the stack. The caller holds the event's lock, and returns the fee."""
    _berths(add_on).update(chips=F("chips") - add_on.chips)
    add_on.delete()


def purchases(
    event: Event, round_: Round, entrants: Sequence[int] | None = None
) -> seating.Purchases:
    """For their coming table in this round: of those with these entrant ids, or of all."""
    whose = {"entry__event": event} if entrants is None else {"entry__entrant__in": entrants}
    rows = AddOn.objects.filter(**whose, round_number=round_.number)
    if round_.number == 1:
        rows = rows.filter(attempt=F("entry__entrant__attempts"))
    found: defaultdict[int, seating.Bought] = defaultdict(seating.Bought)
    for user, chips, power_chips in bulk.fetch(rows, "entry__user", "chips", "power_chips"):
        so_far = found[user]
        found[user] = seating.Bought(so_far.chips + chips, so_far.power_chips + power_chips)
    return dict(found)


def unused(event: Event) -> QuerySet[AddOn]:
    """Those bought for a round or an attempt in which the buyer was never seated."""
    seated = Berth.objects.filter(
        entrant=OuterRef("entry__entrant"),
        round__number=OuterRef("round_number"),
        attempt=OuterRef("attempt"),
    )
    return AddOn.objects.filter(~Exists(seated), entry__event=event)
