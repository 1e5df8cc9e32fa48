"""Closing an event's till: the counted cash beside the expected (C4).

The house bears the difference, so that the till's figure is again what is in the drawer.
"""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from accounts.models import User
from core.errors import NotAllowedError
from tournaments.models import Event, TillCount
from tournaments.money import owing
from tournaments.running.locking import changing
from tournaments.staff import log
from wallet import ledger
from wallet.models import Account
from wallet.money import format_money
from wallet.rules import already_done


class Expected(NamedTuple):
    cash: int  # without the float
    card: int


class Count(NamedTuple):
    opening_float: int
    cash: int  # with the float
    card: int | None = None
    note: str = ""


def expected(event: Event) -> Expected:
    lines = owing.lines(event)
    return Expected(
        *(-ledger.total(lines.filter(account__kind=kind)) for kind in ledger.OVER_THE_DESK)
    )


def moved_since(event: Event, count: TillCount) -> int:
    return expected(event).cash - int(count.counted - count.opening_float)


def in_words(difference: int) -> str:
    if not difference:
        return "right"
    return f"{format_money(abs(difference))} {'over' if difference > 0 else 'short'}"


def close(
    event_id: int, count: Count, seen: Expected, *, last_seen: int, by: User, token: UUID
) -> TillCount:
    """It can be closed again, by somebody who has seen its latest count: `last_seen` is its id."""
    with changing(event_id) as event:
        log.check_not_done(token, "closed", "")
        if not event.dealing.has_desk:
            raise NotAllowedError("This event is played online, so it has no till.")
        if latest := event.till_counts.filter(pk__gt=last_seen).first():
            raise already_done("closed", latest.by, latest.at, "Your count was not recorded.")
        if (now := expected(event)) != seen:
            raise NotAllowedError("Money has moved since you opened this page. Count again.")
        closing = TillCount(event=event, by=by, counted=count.cash, card_counted=count.card)
        closing.opening_float, closing.note = count.opening_float, count.note.strip()
        closing.expected, closing.card_expected = now.cash + count.opening_float, now.card
        if closing.difference and not closing.note:
            raise NotAllowedError(
                f"The till is {in_words(closing.difference)}. "
                "Count again, or say in the note what you know about it."
            )
        closing.save()
        over = closing.difference
        ledger.post(
            f"count:{closing.pk}",
            ledger.Kind.COUNT,
            f"Till of {event.name} {in_words(over)}",
            [(ledger.outside_account(), -over), (ledger.house_account(), over)],
            reference=event.reference,
            by=by,
        )
        detail = (
            f"Counted {format_money(closing.counted)} against {format_money(closing.expected)}, "
            f"with a float of {format_money(closing.opening_float)}."
        )
        log.record(event, by, "Closed the till", detail=detail, reason=closing.note, token=token)
    return closing


def problems(event: Event) -> Iterator[str]:
    lines = owing.lines(event).filter(cause=ledger.Kind.COUNT, account__kind=Account.Kind.HOUSE)
    if ledger.total(lines) != sum(one.difference for one in event.till_counts.all()):
        yield "the differences in its till's counts are not those in the ledger"
