"""Where a player in a room sits next, and the slip that tells them (E1)."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.conf import settings

from blackjack.table.state import Exit
from bracket.models import Berth, Bracket, Entrant, Round, Session
from bracket.rounds import sessions
from bracket.rounds.player_standing import NOT_SEATED_YET, STILL_IN, Standing, Verdict
from tournaments.events import structure
from tournaments.models import Entry, Event
from tournaments.money import tenders


class Seat(NamedTuple):
    session: Session | None = None
    table: str = ""
    number: int | None = None
    berth: Berth | None = None  # once their session is seated
    names_session: bool = True
    missed: bool = False  # Their latest attempt is paid for, and play went ahead without it (E3).

    def __str__(self) -> str:
        parts = [str(self.session).lower() if self.session and self.names_session else ""]
        parts += [self.table and f"table {self.table}", f"seat {self.number}" * bool(self.number)]
        return ", ".join(filter(None, parts))

    @property
    def waits(self) -> bool:
        return self.session is not None and self.session.status == Session.Status.WAITING


class Slip(NamedTuple):
    entry: Entry
    seat: Seat
    round: Round | None  # if it is not the first
    starts_at: datetime | None
    time: str  # in words, where no clock can say it
    notes: list[str]
    bought: list[tuple[str, int]]
    address: str

    @property
    def total(self) -> int:
        return sum(price for _, price in self.bought)


def seats(event: Event, entrants: Sequence[Entrant]) -> dict[int, Seat]:
    """By entrant id. Load them with their session and card."""
    berths = defaultdict(list)
    rows = Berth.objects.filter(entrant__in=entrants).select_related("match__session", "round")
    for berth in rows.order_by("round__number", "pk"):
        berths[berth.entrant_id].append(berth)
    room = event.bracket if event.has_begun else Bracket(table_names=event.table_names)
    found = {one.pk: _seat(event, room, one, berths[one.pk]) for one in entrants}
    if not (event.dealing.has_desk or structure.is_sold(event)):  # There they are only no-shows.
        return {pk: seat._replace(missed=False) for pk, seat in found.items()}
    if event.status == Event.Status.RUNNING and _heats_go_on(event):
        found |= {
            one.pk: Seat() for one in entrants if event.dealing.has_desk and not one.checked_in
        }
    return found


def _heats_go_on(event: Event) -> bool:
    """Then whoever checks in joins the next, and has missed nothing."""
    first = event.bracket.rounds.filter(number=1).exclude(status=Round.Status.FINISHED)
    return structure.has_heats(event) and first.exists()


def _seat(event: Event, room: Bracket, entrant: Entrant, berths: list[Berth]) -> Seat:
    if event.has_ended or entrant.disqualified or entrant.withdrawn or not entrant.attempts:
        return Seat()
    if berths and not (berths[-1].match.finished or berths[-1].out):
        last = berths[-1]
        session = last.match.session
        named = last.round.has_sessions or bool(session.playoff)
        return Seat(session, room.table_name(last.match.spot), last.seat, last, named)
    if berths and berths[-1].round.number > 1:
        return Seat()
    if played := next((one for one in berths if one.attempt == entrant.attempts), None):
        return Seat(missed=played.out == Exit.NO_SHOW and not played.came)
    waits_for, card = entrant.session, entrant.card
    if waits_for is None:
        return Seat(missed=event.has_begun)
    if card is None:
        return Seat(waits_for)
    return Seat(waits_for, room.table_name(waits_for.first_spot + card.table - 1), card.seat)


def of(event: Event, entry: Entry) -> Slip:
    """As things stand now, so one that is printed again is true again."""
    seat = seats(event, [entry.entrant])[entry.entrant_id]
    verdict = event.judge().of_entrant(entry.entrant_id)
    round_ = seat.berth.round if seat.berth else verdict.round
    later = round_ if round_ and round_.number > 1 else None
    return Slip(
        entry,
        seat,
        later,
        *_time(event, seat),
        _notes(event, seat, verdict),
        _bought(entry, later),
        "" if event.private else settings.CUTCARD_SITE_URL + event.get_absolute_url(),
    )


def _time(event: Event, seat: Seat) -> tuple[datetime | None, str]:
    session = seat.session
    if session and not session.is_undealt:
        return None, "Now"
    if session and session.starts_at:
        return session.starts_at, ""
    if not event.has_begun:
        is_first = session.number == 1 if session else not structure.is_sold(event)
        if is_first and not (event.tables_at_once and session is None):
            return event.starts_at, ""
        return event.starts_at, "or later"
    if session and session.is_seated and session in sessions.called(session.of_round):
        return None, "Now"
    return None, "When called" if session else ""


def _notes(event: Event, seat: Seat, verdict: Verdict) -> list[str]:
    if seat.berth:
        is_open = event.seat_choice and seat.berth.round.number > 1 and not seat.berth.moved
        may_choose = is_open and seat.berth.match.session.is_undealt
        return ["The players at this table choose their seats, so yours may change."] * bool(
            may_choose
        )
    if seat.table:
        return _what_may_change(event)
    if seat.missed:
        return ["Play went ahead without you. Ask the director for another seat, or a refund."]
    if verdict.standing is Standing.NOT_CHECKED_IN and not event.has_ended:
        if structure.is_sold(event):
            return ["Check in at the desk to draw your table and seat."]
        return ["Check in at the desk before the start, or you get no seat."]
    if verdict.standing in NOT_SEATED_YET:
        drawn = "session, table" if event.tables_at_once else "table"
        return [f"Your {drawn} and seat are drawn at the start."]
    standing = f"{verdict.standing.label.capitalize()}."
    if verdict.goes and verdict.standing in STILL_IN:
        return [f"{standing} Your table and seat are drawn as that round begins."]
    return [standing]


def _what_may_change(event: Event) -> list[str]:
    if not structure.has_heats(event):
        return ["If your session does not fill, a few players draw again. Listen for the call."]
    may_fill = event.on_sale or not event.has_begun
    notes = [f"Your session starts when {'it is full and ' * may_fill}a table is free."]
    if event.tables_at_once != 1:
        notes.append("If another table comes free first, it plays there. Listen for the call.")
    return notes + ["When sales end, a few players in the last sessions may be moved."] * may_fill


def _bought(entry: Entry, later: Round | None) -> list[tuple[str, int]]:
    """For their latest attempt, or for the later round."""
    number, lines = 1 if later else entry.entrant.attempts, []
    if attempt := None if later else entry.attempts.filter(number=number).first():
        what = f"Re-buy, attempt {number}" if number > 1 else "Entry"
        is_paid = attempt.tender in tenders.OWN_MONEY
        lines.append((what, attempt.price) if is_paid else (tenders.memo(what, attempt.tender), 0))
    own = entry.add_ons.filter(round_number=later.number if later else 1, attempt=number)
    for one in own.order_by("extra").prefetch_related("payment__lines"):
        amounts = [line.amount for line in one.payment.lines.all()] if one.payment else []
        lines.append((one.name, max(amounts, default=0)))
    return lines
