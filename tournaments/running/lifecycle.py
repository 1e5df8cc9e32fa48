"""An event's timed steps, from the opening of registration to the payout.

`advance` takes whatever steps are due, under the event's lock. Running it twice, late, or in two
workers at once therefore changes nothing more.
"""

import logging
from functools import partial

from django.db.models import Q

from blackjack.wording import counted
from bracket import steps
from bracket.rounds import progress, results, setup
from core import clock
from core.database import AWAY
from tournaments.entries import bots, waitlist
from tournaments.events import editing, terms
from tournaments.models import Event
from tournaments.money import add_ons, prize_pool
from tournaments.outbox import mail
from tournaments.running import endings, places, timetable
from tournaments.running.locking import changing
from tournaments.running.status import transition
from tournaments.running.timetable import RETRY_STUCK_SECONDS, has_come
from tournaments.staff import log

logger = logging.getLogger(__name__)

Status = Event.Status


def due_events() -> list[int]:
    """Those whose time has come, and those with a result that nobody has taken in."""
    with_results = Q(bracket__in=results.unclaimed().values("round__bracket"))
    due = Q(due_at__lte=clock.now()) | (with_results & Q(status=Status.RUNNING, error=""))
    return list(Event.objects.filter(due).order_by("pk").values_list("pk", flat=True))


def advance(event_id: int) -> None:
    with changing(event_id) as event:
        if event.status == Status.CANCELLED:
            endings.refund_a_batch(event)
        elif not event.paused_at:
            while _step(event):
                pass
        elif round_ := progress.current_round(event.bracket):
            # A pause stops the timetable, but players still learn how their table ended.
            results.claim_finished(round_)
        event.error = ""


def advance_or_mark_stuck(event_id: int) -> None:
    """One broken event must not hold up the others."""
    try:
        advance(event_id)
    except AWAY:
        raise  # The database is away, which is no fault of this event.
    except Exception as error:
        logger.exception("Event %s is stuck", event_id)
        # Only the kind of error: its text could quote a row with a seed in it.
        Event.objects.filter(pk=event_id).update(
            error=type(error).__name__, due_at=clock.after(RETRY_STUCK_SECONDS)
        )


def _step(event: Event) -> bool:
    if event.status == Status.RUNNING:
        return _play_on(event)
    if event.status == Status.ANNOUNCED and has_come(event.opens_at or clock.now()):
        transition(event, Status.OPEN)
    elif event.status == Status.OPEN and has_come(timetable.closing_at(event)):
        close_registration(event)
    elif event.status == Status.OPEN and has_come(timetable.bots_at(event)):
        bots.fill(event, event.bots)
    elif event.status == Status.OPEN and has_come(timetable.first_offer_expires_at(event)):
        waitlist.make_offers(event)
    elif event.status == Status.CLOSED and has_come(timetable.start_at(event)):
        start(event)
    elif event.status in (Status.OPEN, Status.CLOSED) and has_come(timetable.reminder_at(event)):
        mail.queue(mail.REMINDER, terms.entered(event).select_related("user"))
        event.reminded = True
    else:
        return False
    return True


def close_registration(event: Event) -> None:
    waitlist.dissolve(event)
    bots.fill(event, event.bots)
    transition(event, Status.CLOSED)
    if event.sit_and_go:
        event.starts_at = clock.now()
    editing.open_successor(event)
    if event.dealing.has_desk:
        return  # The desk still takes walk-ins, and the field is whoever has checked in.
    least, field = terms.least_field(event), terms.entered(event).count()
    if field < least:
        endings.cancel(event, f"It needed {least} players, and {field} had entered.")
    else:
        fix_bracket(event)


def field_if_started(event: Event) -> int:
    present = event.dealing.present(terms.entrants(event)).count()
    return max(present, event.bots if event.status == Status.OPEN else 0)


def fix_bracket(event: Event) -> None:
    """Number those who have entered, in order, and fix the plan for them (B1)."""
    setup.fix_field(event.bracket, list(terms.entrants(event).order_by("entry__position")))
    fix_plan(event)


def fix_plan(event: Event) -> None:
    field = terms.fixed_field(event)
    if misfit := terms.plan_misfit(event, field):
        detail = f"The director's plan does not fit {counted(field, 'player')}. {misfit}"
        log.record(event, None, "Used the default plan", detail=detail)
    setup.fix_plan(event.bracket, terms.plan(event, field), event.starts_at)


def start(event: Event) -> None:
    """Lock the prize shares, and make the first round due."""
    if not terms.field_is_fixed(event):
        fix_bracket(event)
    bracket = event.bracket
    bracket.title, bracket.format, bracket.in_person = event.name, event.format, event.in_person
    bracket.page, bracket.home_url = event.page, event.get_absolute_url()
    bracket.listed, bracket.chat = not event.private, event.chat
    bracket.save()
    bracket.rounds.filter(number=1).update(starts_at=clock.now())
    event.locked_shares = prize_pool.shares(event, terms.entered(event).count())
    transition(event, Status.RUNNING)


def _play_on(event: Event) -> bool:
    round_ = progress.current_round(event.bracket)
    if round_ is None:
        endings.finish(event)
        return True
    was_waiting = round_.awaits_players
    stepped = steps.step(round_, event.break_seconds, partial(add_ons.chips_bought, event))
    if was_waiting and not round_.awaits_players and round_.number > 1:
        places.store(event, final=False)  # Those left without a seat are now surely out.
    return stepped
