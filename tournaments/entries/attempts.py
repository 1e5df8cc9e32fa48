"""Giving attempts back, and giving a missed one another seat. The caller holds the event's lock."""

from django.db.models import Exists, F, OuterRef, QuerySet

from accounts.models import User
from blackjack.table.state import Exit
from bracket.models import Berth, Entrant, Session
from bracket.rounds import field
from tournaments.entries import placing
from tournaments.events import terms
from tournaments.models import Attempt, Entry, Event
from tournaments.money import payments
from tournaments.outbox import mail
from tournaments.outbox.webhooks import news


def last_berth(entrant: Entrant) -> Berth | None:
    """That of their latest attempt, if it has been seated."""
    berths = entrant.berths.filter(round__number=1, attempt=entrant.attempts)
    return berths.select_related("match__session", "round").first()


def was_missed(entrant: Entrant) -> bool:
    """Their latest attempt is paid for, and its session went ahead without them (E3)."""
    if entrant.disqualified or entrant.withdrawn:
        return False
    berth = last_berth(entrant)
    if berth is None:
        return bool(entrant.attempts) and entrant.session_id is None
    return berth.out == Exit.NO_SHOW and not berth.came


def vacate(event: Event, entrant: Entrant) -> None:
    """Their latest attempt is no longer anywhere. A table that it missed still shows that."""
    if berth := last_berth(entrant):
        Berth.objects.filter(pk=berth.pk).update(attempt=None)
    placing.unplace(event, entrant)


def refund_last(event: Event, entry: Entry, memo: str, by: User | None = None) -> None:
    """A re-entry. The entry stays, with what its earlier attempts came to."""
    entrant = entry.entrant
    assert entrant.attempts > 1
    vacate(event, entrant)
    payments.refund_attempt(entry.attempts.get(number=entrant.attempts), memo, by)
    news.left(event, entry, entrant.attempts)
    entrant.attempts -= 1
    entrant.save(update_fields=["attempts"])


def waiting_reentries(event: Event) -> QuerySet[Attempt]:
    """Those whose session is not yet seated, the last sold first."""
    latest = terms.attempts(event).filter(number__gt=1, number=F("entry__entrant__attempts"))
    waiting = latest.filter(entry__entrant__session__status=Session.Status.WAITING)
    return waiting.select_related("entry__entrant", "entry__user").order_by("-pk")


def in_the_way_of_newcomers(event: Event) -> QuerySet[Attempt]:
    """When seats are short, first attempts go before these (E2)."""
    reentries = waiting_reentries(event)
    if placing.room(event, first=True):
        return reentries
    return reentries.exclude(entry__entrant__session__kept_for=Session.For.REENTRIES)


def give_way(event: Event, attempt: Attempt) -> None:
    _refund_and_tell(event, attempt, "its seat went to a first attempt")


def refund_needless(event: Event, by: User | None = None) -> list[Entry]:
    """Of those whom a ruling or a correction has sent on since they bought again."""
    if not event.reentry:
        return []
    through = Berth.objects.filter(entrant=OuterRef("pk"), round__number=1, round__leaders=0)
    entrants = field.unseated(event.bracket.entrants.filter(attempts__gt=1))
    entrants = entrants.filter(Exists(through.exclude(goes="")))
    needless = list(waiting_reentries(event).filter(entry__entrant__in=entrants))
    for attempt in needless:
        _refund_and_tell(event, attempt, "an earlier attempt has gone on", by)
    return [attempt.entry for attempt in needless]


def _refund_and_tell(event: Event, attempt: Attempt, why: str, by: User | None = None) -> None:
    entry, occasion = attempt.entry, attempt.pk
    entry.event = event
    refund_last(event, entry, f"Attempt {attempt.number} in {event.name} refunded: {why}", by)
    mail.queue(mail.ATTEMPT_REFUNDED, [entry], occasion)
