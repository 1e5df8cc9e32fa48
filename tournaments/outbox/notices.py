"""A director's message to an event's entrants, or to one session."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.core.mail import EmailMessage
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from accounts.models import User
from bracket.models import Berth, Session
from core import bulk, clock
from core.errors import NotAllowedError
from tournaments.events import structure, terms
from tournaments.models import Entry, Event, Letter, Notice
from tournaments.outbox import mail
from tournaments.running import chores
from tournaments.running.locking import changing
from tournaments.staff import log

EVERYBODY, WAITLIST = "everybody", "waitlist"
MOST_A_DAY = 20
MOST_SESSIONS = 100  # that the list offers
NAMES_SHOWN = 100
# Between a large field's batches, so that an offer of a seat does not wait behind them all.
BATCH_SECONDS = 15


class Preview(NamedTuple):
    reached: int
    missed: int
    missed_users: list[User]  # the first of them
    sample: EmailMessage | None


def audiences(event: Event) -> dict[str, str]:
    """Each one's name, by its key."""
    found = {EVERYBODY: "Everybody who is entered"}
    if _entries(event, WAITLIST).exists():
        found[WAITLIST] = "The waitlist"
    has_players = Q(Exists(Berth.objects.filter(match__session=OuterRef("pk"))))
    if structure.is_sold(event):
        has_players |= Q(Exists(terms.entered(event).filter(entrant__session=OuterRef("pk"))))
    latest = event.bracket.sessions.filter(has_players).select_related("round").order_by("-pk")
    in_order = sorted(
        latest[:MOST_SESSIONS], key=lambda one: (one.round.number if one.round else 1, one.number)
    )
    return found | {f"session-{one.pk}": _name_of(one) for one in in_order}


def _name_of(session: Session) -> str:
    round_ = session.round
    if round_ is None:
        return str(session)
    is_named = round_.has_sessions or session.playoff
    return f"{round_.title}, {str(session).lower()}" if is_named else round_.title


def _entries(event: Event, audience: str) -> QuerySet[Entry]:
    people = event.entries.exclude(user__kind=User.Kind.BOT)
    if audience == WAITLIST:
        return people.filter(status__in=(Entry.Status.WAITING, Entry.Status.OFFERED))
    entered = people.filter(status=Entry.Status.ENTERED)
    if audience == EVERYBODY:
        return entered
    session = int(audience.removeprefix("session-"))
    seated = Berth.objects.filter(match__session=session).values("entrant")
    return entered.filter(Q(entrant__session=session) | Q(entrant__in=seated))


def preview(notice: Notice) -> Preview:
    everybody = _entries(notice.event, notice.audience).select_related("user", "event")
    reached = everybody.filter(user__email__gt="")
    missed = everybody.exclude(user__email__gt="").order_by("user__name")
    first = reached.order_by("pk").first()
    sample = Letter(key="preview.0", kind=mail.NOTICE, entry=first, notice=notice)
    return Preview(
        reached.count(),
        missed.count(),
        [entry.user for entry in missed[:NAMES_SHOWN]],
        mail.message_of(sample) if first else None,
    )


def send(notice: Notice, token: UUID) -> int | None:
    """How many get it, or None if this `token` has already sent it."""
    with changing(notice.event_id) as event:
        if log.has_token(token):
            return None
        if event.notices.filter(at__gt=clock.after(-24 * 3600)).count() >= MOST_A_DAY:
            raise NotAllowedError(f"An event can send {MOST_A_DAY} messages in 24 hours, and has.")
        if not (name := audiences(event).get(notice.audience)):
            raise NotAllowedError("Nobody is there any longer. Choose again who gets it.")
        if not (count := _entries(event, notice.audience).filter(user__email__gt="").count()):
            raise NotAllowedError("None of them has an email address.")
        notice.audience_name = name
        notice.save()
        detail = f"{name} ({count:,} by mail): {notice.subject}"
        log.record(event, notice.by, "Sent a message", detail=detail, token=token)
        chores.add(event, Event.Chore.NOTICES)
    return count


@chores.plans(Event.Chore.NOTICES)
def _addressing(event: Event, by: User | None) -> Iterator[chores.Batch]:
    for notice in list(event.notices.filter(is_addressed=False).order_by("pk")):
        recipients = mail.addressed(_entries(event, notice.audience))
        for count, some in enumerate(bulk.batches(recipients)):
            yield chores.batch(_store, notice, some, clock.after(count * BATCH_SECONDS))
        yield chores.batch(Notice.objects.filter(pk=notice.pk).update, is_addressed=True)


def _store(notice: Notice, recipients: Sequence[bulk.Row], due_at: datetime) -> None:
    rows = [(f"{mail.NOTICE}.{pk}.{notice.pk}", pk) for pk, *_ in recipients]
    like = Letter(kind=mail.NOTICE, notice=notice, due_at=due_at)
    bulk.append(like, ["key", "entry_id"], rows, once=True)


def with_progress(event: Event) -> QuerySet[Notice]:
    """Each with how many of its letters are `sent`, are `waiting`, and have `failed` for good."""
    return (
        event.notices.select_related("by")
        .annotate(
            sent=Count("letters", filter=Q(letters__sent_at__isnull=False)),
            waiting=Count("letters", filter=Q(letters__due_at__isnull=False)),
            failed=Count("letters", filter=Q(letters__sent_at=None, letters__due_at=None)),
        )
        .order_by("-pk")
    )
