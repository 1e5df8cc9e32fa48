"""Won seats and their money, from the win to the entry that they pay for (E10, E14).

A seat belongs to two events, and nothing may hold the locks of both: each could be waiting for the
other. So whatever changes a seat holds one event's lock and then `lock`, which all seats share. A
qualifier only writes seats, and their own event acts on them later (`entries.seat_holders`).
"""

from collections.abc import Sequence

from celery import current_app
from django.db.models import Q, QuerySet

from accounts.models import User
from core.background import nudge
from core.errors import NotAllowedError
from core.realtime.pages import refresh_pages
from tournaments.models import Attempt, Entry, Event, WonSeat
from tournaments.money import payments
from tournaments.outbox import mail
from wallet import ledger
from wallet.ledger import Kind, Leg
from wallet.models import Account

Status, Waits = WonSeat.Status, WonSeat.Waits


def lock() -> None:
    """Take it after any event's lock, and before any wallet's."""
    ledger.lock([account(None)])


def account(target: Event | None) -> Account:
    """Seats whose event is not published yet share one."""
    return ledger.accounts([(Account.Kind.SEATS, None, target.reference if target else "")])[0]


def standing(seats: QuerySet[WonSeat]) -> QuerySet[WonSeat]:
    """Those that their holders have, or have had the good of."""
    return seats.exclude(status__in=[Status.TAKEN_BACK, Status.RECALLED])


def won_in(event: Event) -> QuerySet[WonSeat]:
    return WonSeat.objects.filter(entry__event=event)


def award(stored: QuerySet[WonSeat], due: Sequence[WonSeat], by: User | None = None) -> None:
    """Bring the seats of one qualifier or season into line with those that are due, unsaved."""
    lock()
    wanted, regained = list(due), []
    seats = stored.exclude(status=Status.TAKEN_BACK)
    # A merge can leave somebody with two, and the one to lose is the one that is not used.
    for seat in sorted(seats, key=lambda one: (one.overturned, one.status == Status.HELD, one.pk)):
        alike = (one for one in wanted if one.won_for == seat.won_for)
        if still := next(alike, None):
            wanted = [one for one in wanted if one is not still]
            seat.place = still.place
            seat.save(update_fields=["place"])
            regained += [seat] * seat.overturned
        elif not seat.overturned:
            _overturn(seat, by)
    for seat in regained:  # Only now, since the pool pays for them with what has come back.
        _book(seat, "won again", (_payer(seat), ledger.house_account(), seat.price), by=by)
        seat.overturned = False
        seat.status = Status.USED if seat.status == Status.RECALLED else seat.status
        _save(seat)
    for seat in wanted:
        _grant(seat, by)


def _grant(seat: WonSeat, by: User | None) -> None:
    published = Event.objects.exclude(status=Event.Status.DRAFT)
    seat.target, seat.worth = published.filter(slug=seat.slug).first(), seat.price
    _save(seat)
    _book(seat, "won", (_payer(seat), account(seat.target), seat.price), by=by)
    _tell(mail.SEAT, seat)


def _overturn(seat: WonSeat, by: User | None) -> None:
    """The pool gets its price back. One that has been used stands until the director recalls it."""
    moves = [(ledger.house_account(), _payer(seat), seat.price)]
    if seat.status == Status.HELD:
        moves.append((account(seat.target), ledger.house_account(), seat.worth))
    _book(seat, "no longer won", *moves, by=by)
    seat.overturned = True
    if seat.status in (Status.HELD, Status.LAPSED):
        seat.status = Status.TAKEN_BACK
    _save(seat)
    _tell(mail.SEAT_LOST, seat)


def recall(seat: WonSeat, by: User) -> None:
    """Take back one that is overturned. Its event withdraws any entry that it paid for."""
    if seat.status == Status.USED:
        seat.status = Status.RECALLED
        _save(seat)
        return
    is_paid = seat.status == Status.PAID
    source = _holders_account(seat) if is_paid else account(seat.target)
    try:
        _book(
            *(seat, "taken back", (source, ledger.house_account(), seat.worth)),
            event=seat.paid_at,
            by=by,
        )
    except ledger.InsufficientFundsError:
        raise NotAllowedError(
            f"{seat.holder} no longer has the price of the seat in their wallet, so it cannot be "
            "taken back. Let them keep it, or have a cashier record its return first."
        ) from None
    seat.status = Status.TAKEN_BACK
    _save(seat)
    _tell(mail.SEAT_LOST, seat)


def link(seat: WonSeat, target: Event) -> None:
    """Its event has been published since it was won."""
    seat.target = target
    _book(seat, "moved to its event", (account(None), account(target), seat.worth), event=target)
    seat.save()


def held_by(event: Event, user_ids: Sequence[int]) -> dict[int, WonSeat]:
    """By user id, the seat that would pay for their entry."""
    if not event.has_seat_holders:
        return {}
    held = event.won_seats.filter(holder__in=user_ids, status=Status.HELD)
    return {seat.holder_id: seat for seat in held.order_by("-pk")}


def pays_for(event: Event, user: User) -> bool:
    """Their entry, or would."""
    return event.won_seats.filter(holder=user, status__in=[Status.HELD, Status.USED]).exists()


def claim(event: Event, user_ids: Sequence[int]) -> dict[int, WonSeat]:
    """As `held_by`, but locked, and each worth what the event costs now. `use` must follow."""
    if not held_by(event, user_ids):
        return {}
    lock()
    seats = held_by(event, user_ids)
    for seat in seats.values():
        if (rise := event.cost - seat.worth) > 0:
            move = (ledger.house_account(), account(event), rise)
            _book(seat, "made up to the new price", move, event=event)
        elif rise:
            _pay_holder(seat, -rise, "worth more than the new price")
        seat.worth = event.cost
    return seats


def use(seat: WonSeat, attempt: Attempt) -> None:
    seat.status, seat.waits, seat.attempt = Status.USED, Waits.UNTRIED, attempt
    _save(seat)


def give_back(attempt: Attempt) -> None:
    """The attempt that it paid for is refunded. It waits for its holder to use it again."""
    lock()
    seat = WonSeat.objects.get(attempt=attempt)
    was_recalled = seat.status == Status.RECALLED
    seat.status, seat.waits, seat.attempt = Status.HELD, Waits.LEFT, None
    if was_recalled:
        _book(seat, "taken back", (account(seat.target), ledger.house_account(), seat.worth))
        seat.status = Status.TAKEN_BACK
        _tell(mail.SEAT_LOST, seat)
    _save(seat)


def pay_out(seat: WonSeat, by: User | None = None) -> None:
    """Turn it into its price."""
    _pay_holder(seat, seat.worth, "paid as its price", by)
    seat.status, seat.attempt = Status.PAID, None
    _save(seat)
    if seat.worth:
        _tell(mail.SEAT_PAID, seat)


def lapse(seat: WonSeat) -> None:
    move = (account(seat.target), ledger.house_account(), seat.worth)
    _book(seat, "not used", move, event=seat.target)
    seat.status = Status.LAPSED
    _save(seat)


def wait(seat: WonSeat, why: WonSeat.Waits) -> None:
    seat.waits = why
    _save(seat)


def reconsider(holder: User) -> None:
    """Their records were merged, so a seat that waits may now enter them, or be one too many."""
    entered = holder.entries.filter(status=Entry.Status.ENTERED).values("event")
    waiting = holder.won_seats.filter(status=Status.HELD).exclude(waits=Waits.UNTRIED)
    for seat in waiting.filter(~Q(waits=Waits.LEFT) | Q(target__in=entered)):
        wait(seat, Waits.UNTRIED)


def ahead_of_the_waitlist(event: Event) -> int:
    """A seat is free, so holders who found the event full try again. Gives how many will try."""
    held = event.won_seats.filter(status=Status.HELD)
    if held.filter(waits=Waits.FULL).exists():
        lock()
        for seat in held.filter(waits=Waits.FULL):
            wait(seat, Waits.UNTRIED)
    return held.filter(waits=Waits.UNTRIED).count()


def _payer(seat: WonSeat) -> Account:
    return ledger.pool_account(seat.entry.event.reference) if seat.entry else ledger.house_account()


def _pay_holder(seat: WonSeat, amount: int, what: str, by: User | None = None) -> None:
    seat.paid_at = _desk_for(seat)
    move = (account(seat.target), _holders_account(seat), amount)
    _book(seat, what, move, event=seat.paid_at or seat.target, by=by)


def _desk_for(seat: WonSeat) -> Event | None:
    """A walk-in cannot open their wallet, so a desk that knows them owes them the cash (C1)."""
    if seat.holder.kind != User.Kind.WALK_IN:
        return None
    entries = [seat.entry] if seat.entry else _entries_in_season(seat).select_related("event")
    return next((one.event for one in entries if one.event.dealing.has_desk), None)


def _entries_in_season(seat: WonSeat) -> QuerySet[Entry]:
    assert seat.season is not None
    return seat.holder.entries.filter(event__season=seat.season).order_by("-pk")


def _holders_account(seat: WonSeat) -> Account:
    return (ledger.owed_account if seat.paid_at else ledger.player_account)(seat.holder)


def _book(
    seat: WonSeat,
    what: str,
    *moves: tuple[Account, Account, int],
    event: Event | None = None,
    by: User | None = None,
) -> None:
    """Each move is from, to and how much. It goes in the books of whoever paid, or of `event`."""
    net: dict[Account, int] = {}
    for source, to, amount in moves:
        net[source] = net.get(source, 0) - amount
        net[to] = net.get(to, 0) + amount
    event = event or (seat.entry.event if seat.entry else seat.target)
    assert event is not None
    legs: list[Leg] = list(net.items())
    # A memo can be read in any statement, so a private event goes unnamed.
    name = seat.target.name if seat.target and not seat.target.private else "another event"
    key = payments.next_key(f"seat:{seat.pk}:{event.pk}:")
    ledger.post(key, Kind.SEAT, f"Seat in {name}, {what}", legs, reference=event.reference, by=by)


def _save(seat: WonSeat) -> None:
    seat.save()
    refresh_pages(*(one.page for one in (seat.source, seat.target) if one))
    is_untried = seat.status == Status.HELD and not seat.waits
    if seat.target and (is_untried or seat.status == Status.RECALLED):
        # By name, because the task's module imports this one.
        nudge(current_app.tasks["tournaments.tasks.advance_event"], seat.target.pk)


def _tell(kind: str, seat: WonSeat) -> None:
    """A letter belongs to an entry, so a season's goes with their latest in it."""
    entry = seat.entry or _entries_in_season(seat).first()
    if entry and seat.holder.email:
        occasion = f"{seat.status}.{seat.pk}" if kind == mail.SEAT_LOST else seat.pk
        mail.queue_for(kind, [(entry.pk, entry.position, occasion)])
