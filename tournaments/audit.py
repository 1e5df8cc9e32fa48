"""Recomputing every event's places and prizes, and checking them against the ledger."""

from collections.abc import Iterable, Iterator

from django.db.models import Count, F, QuerySet

from bracket.rounds import standings
from core import bulk
from tournaments.events import structure, terms
from tournaments.models import Attempt, Entry, Event, Item, Season, WonSeat
from tournaments.money import house, items, owing, prize_pool, tenders, till, won_seats
from tournaments.money.tenders import Tender
from tournaments.running import places
from tournaments.seasons import finals
from wallet import ledger
from wallet.ledger import Kind
from wallet.models import Account, Line


def problems() -> Iterator[str]:
    for event in Event.objects.select_related("bracket").order_by("pk").iterator():
        yield from (f"Event {event.slug}: {problem}" for problem in _problems(event))
    for season in Season.objects.exclude(ended_at=None).order_by("pk"):
        given, due = _held(season.won_seats.all()), _due(finals.seats_due(season))
        if given != due and not finals.is_in_play(season):
            yield f"Season {season.slug}: its seats do not follow from its table"
    unpublished = WonSeat.objects.filter(target=None)
    yield from (f"Seats in unpublished events: {one}" for one in _holding_problems(unpublished, ""))


def _problems(event: Event) -> Iterator[str]:
    if (latest := event.status_changes.last()) and latest.new != event.status:
        yield f"it is {event.status}, but last became {latest.new}"
    if event.dealing.has_desk:
        yield from till.problems(event)
    if event.status == Event.Status.CANCELLED and event.due_at and not event.error:
        return  # Its refunds are still being made.
    lines = Line.objects.filter(transaction__reference=event.reference)
    pool = ledger.total(lines.filter(account__kind=Account.Kind.POOL))
    if event.has_ended and pool:
        yield f"its pool holds {pool} after the end"
    yield from _seat_problems(event, lines)
    if event.status == Event.Status.CANCELLED:
        # A refund of cash counts once it is owed: the desk lists it until it is handed over.
        kinds = (*tenders.ENTRY_KINDS, Kind.ADD_ON, Kind.PRIZE)
        kept = lines.filter(transaction__kind__in=kinds, transaction__reversal=None)
        if kept.exists() or house.part_booked(event) != house.NOTHING:
            yield "not everything was refunded"
        return
    taken = ledger.total(
        lines.filter(
            account__kind=Account.Kind.POOL,
            transaction__kind__in=tenders.ENTRY_KINDS,
            transaction__reversal=None,
        )
    )
    sold = bulk.fetch(terms.attempts(event), "number", "entry__status", "tender")
    due = (tenders.paid_with(tender, structure.price(event, number)) for number, _, tender in sold)
    if taken != sum(price.buy_in for price in due):
        yield f"its pool took {taken}, which is not one buy-in for each attempt"
    counts = terms.entered(event).annotate(bought=Count("attempts"))
    if counts.exclude(bought=F("entrant__attempts")).exists() or any(
        status != Entry.Status.ENTERED or number > structure.most_attempts(event)
        for number, status, _ in sold
    ):
        yield "its attempts are not those that its entries may hold"
    if event.has_begun and not event.on_sale and any(row[2] == Tender.UNPAID for row in sold):
        yield "it has a reservation that was never paid for and never lapsed"
    if event.status == Event.Status.FINISHED:
        yield from _result_problems(event)


def _result_problems(event: Event) -> Iterator[str]:
    if standings.work_out(event.bracket, final=True) != places.stored(event):
        yield "its overall places do not follow from its tables"
    due = prize_pool.prizes_due(event)
    paid = Line.objects.filter(
        transaction__reference=event.reference,
        transaction__kind=Kind.PRIZE,
        transaction__reversal=None,
        account__kind=Account.Kind.PLAYER,
    )
    if due != dict(event.entries.filter(prize__gt=0).values_list("user", "prize")):
        yield "its stored prizes do not follow from its places"
    if sorted(due.items()) != sorted(paid.values_list("account__user", "amount")):
        yield "the prizes in the ledger do not follow from its places"
    things = items.due(event)
    given = sum(due.values()) + sum(seat.price for seat in things.seats)
    if house.part_booked(event) != house.part_due(event, given):
        yield "what the house put into its pool, or took out, does not follow from its prizes"
    stored = Item.objects.filter(entry__event=event, owed_back=False)
    if sorted(stored.values_list(*items.Won._fields)) != sorted(things.items):
        yield "its items do not follow from its places"
    if _held(won_seats.won_in(event)) != _due(things.seats):
        yield "the seats won in it do not follow from its places"
    open_prizes = {user for user, one in owing.booked(event).items() if one.prize}
    unpaid = event.entries.filter(prize__gt=0, cash_payout=None).values_list("user", flat=True)
    if open_prizes != set(unpaid):
        yield "the prizes marked as paid in cash are not those that the ledger has as paid"


def _held(seats: QuerySet[WonSeat]) -> list[tuple[int, str]]:
    return _due(seats.filter(overturned=False))


def _due(seats: Iterable[WonSeat]) -> list[tuple[int, str]]:
    return sorted(seat.won_for for seat in seats)


def _seat_problems(event: Event, lines: QuerySet[Line]) -> Iterator[str]:
    won = won_seats.won_in(event).filter(overturned=False)
    paid = -ledger.total(lines.filter(account__kind=Account.Kind.POOL, transaction__kind=Kind.SEAT))
    if paid != sum(won.values_list("price", flat=True)):
        yield f"its pool paid {paid} for seats, which is not the price of those won in it"
    if event.status != Event.Status.FINISHED and not event.is_paying_out and won.exists():
        yield "it has given seats, but has not finished"
    seats = event.won_seats.all()
    yield from _holding_problems(seats, event.reference)
    if event.has_ended and seats.filter(status=WonSeat.Status.HELD).exclude(waits="").exists():
        yield "a won seat is still open after its end"
    used = seats.filter(status__in=[WonSeat.Status.USED, WonSeat.Status.RECALLED])
    on_seats = terms.attempts(event).filter(tender=Attempt.Tender.SEAT)
    standing = on_seats.none() if event.status == Event.Status.CANCELLED else on_seats
    if set(used.values_list("attempt", flat=True)) != set(bulk.keys(standing)):
        yield "its used seats are not one for each attempt that a seat paid for"


def _holding_problems(seats: QuerySet[WonSeat], reference: str) -> Iterator[str]:
    lines = Line.objects.filter(account__kind=Account.Kind.SEATS, account__reference=reference)
    worth = sum(seats.filter(status=WonSeat.Status.HELD).values_list("worth", flat=True))
    if (held := ledger.total(lines)) != worth:
        yield f"the ledger holds {held} for won seats, but those not used are worth {worth}"
