"""Won seats in words, for their holders, the public and the desk."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import Q, QuerySet

from accounts.models import User
from tournaments.entries import seat_holders
from tournaments.events import terms
from tournaments.models import Entry, Event, WonSeat
from tournaments.money import won_seats
from wallet.money import format_money

Status, Waits = WonSeat.Status, WonSeat.Waits

_WAITING = {
    Waits.UNTRIED: "It enters you by itself in a moment.",
    Waits.NOT_OPEN: "It enters you by itself when registration opens.",
    Waits.FULL: "The event is full. You are entered if a seat comes free, ahead of its waitlist.",
    Waits.CLOSED: "Its registration has closed, so the seat cannot be used.",
    Waits.BARRED: "It could not enter you by itself. It pays for your entry when you enter.",
    Waits.LEFT: "You left the event. It pays for your entry if you enter again, or else lapses.",
    Waits.NO_NOTICE: "Play starts as tables fill, so enter when you are ready. It pays for that.",
}
# A limit or a self-exclusion is its owner's business, so the desk is not told which it is.
_WAITING_AT_THE_DESK = {
    Waits.UNTRIED: "About to be entered",
    Waits.NOT_OPEN: "Waits for registration to open",
    Waits.FULL: "Waits for room",
    Waits.CLOSED: "Won after registration closed",
    Waits.BARRED: "Could not be entered: they may not play in it",
    Waits.LEFT: "Left the event, and can enter again",
    Waits.NO_NOTICE: "Enters when ready",
}


class Target(NamedTuple):
    name: str
    url: str = ""


def named(slugs: Collection[str]) -> dict[str, Target]:
    """As the public may know them."""
    events = Event.objects.in_bulk(slugs, field_name="slug") if slugs else {}
    return {slug: _in_public(slug, events.get(slug)) for slug in slugs}


def _in_public(slug: str, event: Event | None) -> Target:
    if event and event.private:
        return Target("a private event")
    if event is None or event.status == Event.Status.DRAFT:
        return Target(f"“{slug}”")
    return Target(event.name, event.get_absolute_url())


def won_by(entries: Sequence[Entry]) -> dict[int, Target | None]:
    """By entry id, where each has won a seat."""
    possible = [one.pk for one in entries if terms.has_things_to_win(one.event)]
    seats = WonSeat.objects.filter(entry__in=possible, overturned=False)
    slugs = dict(seats.values_list("entry", "slug"))
    names = named(set(slugs.values()))
    return {one.pk: names[slugs[one.pk]] if one.pk in slugs else None for one in entries}


class Own(NamedTuple):
    """A seat as its holder sees it."""

    seat: WonSeat

    @property
    def target(self) -> Target:
        event = self.seat.target
        if event is None:
            return _in_public(self.seat.slug, None)
        return Target(event.name, event.get_absolute_url())

    @property
    def state(self) -> str:
        seat, price = self.seat, format_money(self.seat.worth)
        if seat.status == Status.HELD:
            return _why_it_waits(seat)
        if seat.status == Status.PAID:
            where = f"the desk of {seat.paid_at}, in cash" if seat.paid_at else "your wallet"
            instead = f", so its price of {price} went to {where}" * bool(seat.worth)
            return f"{_why_it_was_paid(seat)}{instead}."
        return {
            Status.USED: "It has paid for your entry.",
            Status.LAPSED: "You left the event, so it has lapsed.",
        }.get(Status(seat.status), "It has been taken back.")


def _why_it_waits(seat: WonSeat) -> str:
    if seat.target is None:
        return "That event is not published yet. The seat enters you by itself when it opens."
    text = _WAITING[Waits(seat.waits)]
    if seat.waits == Waits.BARRED and (objection := seat_holders.objection(seat)):
        text = f"It could not enter you. {objection}"
    if seat.worth and seat.waits in (Waits.FULL, Waits.CLOSED, Waits.BARRED):
        text += f" If the event ends without you, you are paid {format_money(seat.worth)}."
    return text


def _why_it_was_paid(seat: WonSeat) -> str:
    if seat.target and seat.target.status == Event.Status.CANCELLED:
        return "That event was cancelled"
    if seat.target and terms.entered(seat.target).filter(user=seat.holder_id).exists():
        return "You have a seat there already"
    return "It could not be used"


def _own(seats: QuerySet[WonSeat]) -> list[Own]:
    return list(map(Own, seats.select_related("holder", "target", "entry__event", "season")))


def of_entry(entry: Entry) -> Own | None:
    """The one that it has won, or that a correction has left them."""
    if not terms.has_things_to_win(entry.event):
        return None
    return next(iter(_own(won_seats.standing(entry.won_seats.order_by("overturned")))), None)


def in_event(event: Event, user: User) -> Own | None:
    """The one that waits to pay for their entry, or has."""
    if not (event.has_seat_holders and user.pk):
        return None
    own = event.won_seats.filter(holder=user, status__in=[Status.HELD, Status.USED, Status.PAID])
    found = sorted(_own(own), key=lambda one: one.seat.status == Status.PAID)
    return found[0] if found else None


def to_come(user: User) -> list[Own]:
    """Theirs in events that have not ended."""
    seats = won_seats.standing(user.won_seats.all())
    return _own(
        seats.filter(Q(status=Status.HELD) | Q(target__isnull=False, target__ended_at=None))
    )


def at_the_desk(seat: WonSeat) -> str:
    if seat.status != Status.HELD:
        return seat.get_status_display()
    if seat.target is None:
        return "Waits for its event to be published"
    return _WAITING_AT_THE_DESK[Waits(seat.waits)]
