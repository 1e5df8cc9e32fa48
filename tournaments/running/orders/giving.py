"""Giving an order: under the event's lock, once, as it was shown, and into the audit log."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError

from accounts.models import User
from bracket.models import Match
from core.errors import NotAllowedError
from tournaments.models import Event
from tournaments.running import chores
from tournaments.running.locking import changing
from tournaments.running.orders import ORDERS
from tournaments.running.orders.order import Answers, Order, Target
from tournaments.staff import log


class UnconfirmedError(NotAllowedError):
    """The order stands, but an answer is wrong, or it would no longer do what was shown."""


def target(
    event: Event,
    by: User,
    *,
    match_id: int | None = None,
    entry_id: int | None = None,
    session_id: int | None = None,
) -> Target:
    """Raises ObjectDoesNotExist for a table, an entry or a session that is not this event's."""
    matches = Match.objects.filter(round__bracket=event.bracket).select_related("table", "round")
    return Target(
        event,
        by,
        None if match_id is None else matches.get(pk=match_id),
        None if entry_id is None else event.entries.get(pk=entry_id),
        None if session_id is None else event.bracket.sessions.get(pk=session_id),
    )


def prepare(name: str, aim: Target) -> Order:
    """Raises NotAllowedError if the order cannot be given now."""
    event = aim.event
    # A payout that is stuck before its first prize can still be called off.
    if event.is_paying_out and (name != "cancel" or event.entries.filter(prize__gt=0).exists()):
        chores.check_done(event, Event.Chore.PAYOUT)
    return ORDERS[name](aim)


def possible(aim: Target, *names: str) -> list[tuple[str, str]]:
    """Those of these orders that can be given now, each with its title."""
    found = []
    for name in names:
        try:
            found.append((name, prepare(name, aim).title))
        except NotAllowedError:
            continue
    return found


def give(
    name: str,
    event_id: int,
    by: User,
    answers: Mapping[str, Any],
    *,
    match_id: int | None = None,
    entry_id: int | None = None,
    session_id: int | None = None,
    seen: str | None = None,
    token: UUID | None = None,
) -> Order | None:
    """None if this `token` has already given it. `seen` is the fingerprint that was confirmed."""
    with changing(event_id) as event:
        if token and log.has_token(token):
            return None
        aim = target(event, by, match_id=match_id, entry_id=entry_id, session_id=session_id)
        order = prepare(name, aim)
        if seen not in (None, order.fingerprint):
            raise UnconfirmedError("The event has moved on. Look at the order again.")
        cleaned = _clean(order, answers)
        chores.interrupt(event)
        outcome = order.carry_out(cleaned)
        answered = [f"{key}: {cleaned[key]}" for key in order.fields or ()]
        details = [str(aim.match or ""), *([outcome] if outcome else answered)]
        log.record(
            event,
            by,
            order.logged_as,
            player=aim.entry.user if aim.entry else None,
            detail="; ".join(filter(None, details)),
            reason=cleaned.get("reason", ""),
            token=token,
        )
    return order._replace(outcome=outcome or "")


def _clean(order: Order, answers: Mapping[str, Any]) -> Answers:
    try:
        cleaned = {
            key: field.clean(answers.get(key)) for key, field in (order.fields or {}).items()
        }
        if order.check:
            order.check(cleaned)
        if order.drastic:
            cleaned["reason"] = log.clean_reason(answers.get("reason", ""))
    except ValidationError as error:
        raise UnconfirmedError(" ".join(error.messages)) from None
    except NotAllowedError as error:
        raise UnconfirmedError(str(error)) from None
    return cleaned
