"""Mail about events. It is stored with its cause, and sent later, so neither can lose the other."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives, get_connection
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from bracket.models import Session
from core import bulk
from tournaments.events import access, seat_text, structure
from tournaments.models import Entry, Letter, WonSeat
from tournaments.money import owing
from tournaments.outbox import letters
from venue.mail import in_house_style

logger = logging.getLogger(__name__)

ENTERED, OFFERED, REMINDER = "entered", "offered", "reminder"
CANCELLED, PRIZE, CORRECTED = "cancelled", "prize", "corrected"
ATTEMPT_REFUNDED, ITEM, ITEM_LOST = "attempt_refunded", "item", "item_lost"
LAPSED = "lapsed"
NOTICE = "notice"
SEAT, SEAT_PAID, SEAT_LOST = ABOUT_A_SEAT = "seat", "seat_paid", "seat_lost"
_SUBJECT_OF_SESSION_REMINDER = "Your session in {} starts soon"
_SUBJECTS = {
    ENTERED: "You are entered in {}",
    OFFERED: "A seat is free in {}",
    REMINDER: "{} starts soon",
    LAPSED: "Your reservation in {} has lapsed",
    CANCELLED: "{} is cancelled",
    PRIZE: "Your prize in {}",
    ITEM: "You have won something in {}",
    SEAT: "You have won a seat in {}",
    SEAT_PAID: "Your seat in {} is paid as its price",
    SEAT_LOST: "Your seat in {}: a result has changed",
    ITEM_LOST: "A prize in {} is no longer yours",
    ATTEMPT_REFUNDED: "Your re-entry in {} is refunded",
    CORRECTED: "Your result in {} has changed",
}


def queue(kind: str, entries: Iterable[Entry], occasion: int = 0) -> None:
    queue_for(kind, [(one.pk, one.position, occasion) for one in entries if one.user.email])


def addressed(entries: QuerySet[Entry], occasion: int = 0) -> Sequence[bulk.Row]:
    """Those of them who have an address, as `queue_for` takes them."""
    rows = bulk.fetch(entries.filter(user__email__gt="").order_by("pk"), "pk", "position")
    return [(pk, position, occasion) for pk, position in rows]


def queue_for(kind: str, recipients: Sequence[bulk.Row]) -> None:
    """Each is an entry's id and position, and an occasion. The same three get one letter."""
    rows = [(f"{kind}.{pk}.{position}.{occasion}", pk) for pk, position, occasion in recipients]
    bulk.append(Letter(kind=kind), ["key", "entry_id"], rows, once=True)


def remind_of_move(entry: Entry) -> None:
    """The director has put them in a session whose reminder has gone, and they are not here."""
    session = _fixed_session(entry)
    if session and session.reminded and not entry.entrant.checked_in:
        queue(REMINDER, [entry], session.pk)


def send_due() -> None:
    mail = Letter.objects.filter(webhook=None).select_related("entry__event", "entry__user")
    for letter in letters.leased(mail):
        if not _still_holds(letter):
            letters.drop(letter)
            continue
        server = get_connection()
        try:
            server.open()
        except OSError as error:  # No fault of this letter's, and the next would fare no better.
            logger.exception("Could not reach the mail server")
            letters.put_off(letter, type(error).__name__)
            return
        try:
            message = message_of(letter)
            message.connection = server
            message.send()
        except Exception as error:
            logger.exception("Could not send letter %s", letter.key)
            letters.mark_failed(letter, type(error).__name__)  # Its text may hold the address.
        else:
            letters.mark_sent(letter)
        finally:
            with suppress(OSError):
                server.close()


def _still_holds(letter: Letter) -> bool:
    """A letter tells how things stand as it is sent, so it is dropped if its news is gone."""
    entry = letter.entry
    assert entry is not None
    if letter.kind == PRIZE:
        return bool(entry.prize)
    if letter.kind == OFFERED:
        return entry.status == Entry.Status.OFFERED
    if letter.kind == ITEM:
        return entry.items.filter(owed_back=False).exists()
    if letter.kind in ABOUT_A_SEAT:
        return _is_news(letter)
    if letter.kind == REMINDER and (occasion := _occasion(letter)):
        session = _fixed_session(entry)
        return not entry.event.has_ended and session is not None and session.pk == occasion
    if letter.kind == REMINDER:
        return not entry.event.has_ended
    return letter.kind != ENTERED or entry.status == Entry.Status.ENTERED


def _seat(letter: Letter) -> WonSeat:
    return WonSeat.objects.get(pk=_occasion(letter))


def _is_news(letter: Letter) -> bool:
    seat = _seat(letter)
    if letter.kind == SEAT_LOST:  # It is queued for one status, and another follows a recall.
        return seat.overturned and f".{seat.status}." in letter.key
    is_paid = seat.status == WonSeat.Status.PAID
    if letter.kind == SEAT:  # The letter about its price tells of the win too.
        return not (seat.overturned or (is_paid and seat.worth))
    return is_paid


def _occasion(letter: Letter) -> int:
    return int(letter.key.rpartition(".")[2])


def _fixed_session(entry: Entry) -> Session | None:
    """The one that they wait for."""
    session = entry.entrant.session if structure.fixed_sessions(entry.event) else None
    return session if session and session.status == Session.Status.WAITING else None


def _details(entry: Entry) -> dict[str, object]:
    """A template calls only those that it needs."""
    event = entry.event
    return {
        "paid": partial(owing.paid, entry, 1),
        "refunded": partial(owing.refunded_on_cancelling, entry),
        "owed": partial(owing.of, entry),
        "session": partial(_fixed_session, entry),
        "is_sold": structure.is_sold(event),
        "has_heats": structure.has_heats(event),
        "reentry_price": structure.price(event, 2).total,
        "has_gone_on": lambda: entry.entrant.berths.exclude(goes="").exists(),
        "items": entry.items.filter(owed_back=False),
        "has_won_a_seat": entry.won_seats.filter(overturned=False).exists,
        "items_owed_back": entry.items.filter(owed_back=True),
    }


def message_of(letter: Letter) -> EmailMessage:
    entry, notice, site = letter.entry, letter.notice, settings.CUTCARD_SITE_URL
    assert entry is not None
    event, user = entry.event, entry.user
    context: dict[str, object] = {"entry": entry, "event": event, "url": access.entrant_url(event)}
    context |= _details(entry) | {"notice": notice}
    about = event.name
    if letter.kind in ABOUT_A_SEAT:
        own = seat_text.Own(_seat(letter))
        about, context["own"] = own.target.name, own
        if season := own.seat.season:
            context["url"] = site + season.get_absolute_url()
    with timezone.override(user.time_zone or event.time_zone):
        body = render_to_string(f"tournaments/mail/{letter.kind}.txt", context)
    message = EmailMultiAlternatives(
        subject=" ".join(_subject(letter, about).split()),
        body=body,
        to=[user.email] if user.email else [],  # The account may have been closed since.
        reply_to=[notice.by.email] if notice and notice.takes_replies and notice.by.email else [],
        # The same on a retry, so that mail programs can drop a double.
        headers={"Message-ID": f"<{letter.key}@{urlsplit(site).hostname}>"},
    )
    return in_house_style(message, site)


def _subject(letter: Letter, about: str) -> str:
    if letter.notice:
        return f"{about}: {letter.notice.subject}"
    if letter.kind == ENTERED and letter.entry and letter.entry.is_reserved:
        return f"Your seat in {about} is reserved"
    is_for_a_session = letter.kind == REMINDER and _occasion(letter)
    return (_SUBJECT_OF_SESSION_REMINDER if is_for_a_session else _SUBJECTS[letter.kind]).format(
        about
    )
