"""What this app does when the apps below it signal or ask."""

from typing import Any

from django.db.models import Q, QuerySet

from accounts import hooks
from accounts.models import User
from bracket.models import Entrant, Match
from core.background import nudge
from core.errors import NotAllowedError
from core.prepared import prepared
from core.serving.news import sources as news_sources
from tables import hooks as table_hooks
from tables.signals import table_finished
from tournaments import tasks
from tournaments.entries import news
from tournaments.events import access
from tournaments.models import Entry, WonSeat
from tournaments.money import cash
from tournaments.running import dropping
from wallet import cashier
from wallet.money import as_decimal, is_play_money

MOST_TABLES_TO_HURRY = 50


def connect() -> None:
    table_finished.connect(_take_in_result)
    news_sources.append(news.of_page)
    table_hooks.invitation_checks.append(access.is_invited_to_table)
    table_hooks.announcements.append(_announced_at)
    hooks.barred.connect(_leave_events)
    hooks.barring_effects.append(dropping.what_is_dropped)
    cashier.payout_claims.append(cash.claim_payout)
    hooks.closed.connect(_forget_reasons)
    hooks.closing_checks.extend([_check_no_open_entries, _check_no_unused_seat])
    hooks.data_sections["entries"] = _entries_as_data
    hooks.data_sections["won_seats"] = _seats_as_data


@prepared
def _in_a_hurry_for(table_id: int) -> QuerySet[Match, Any]:
    """A large round's results are left to the sweep, which takes in a second's worth at once."""
    matches = Match.objects.filter(table=table_id, round__table_count__lte=MOST_TABLES_TO_HURRY)
    return matches.values_list("round__bracket__event", flat=True)


def _take_in_result(table_id: int, **signal: Any) -> None:
    for event_id in filter(None, _in_a_hurry_for(table_id)):
        nudge(tasks.advance_event, event_id)


def _announced_at(table_ids: list[int]) -> dict[int, str]:
    matches = Match.objects.filter(table__in=table_ids).order_by()
    return dict(matches.values_list("table", "round__bracket__event__announcement"))


def _leave_events(user: User, **signal: Any) -> None:
    dropping.drop_from_all(user)


def _forget_reasons(user: User, **signal: Any) -> None:
    Entrant.objects.filter(user=user).update(disqualified_for="")


def _check_no_open_entries(user: User) -> None:
    unsettled = Q(event__ended_at=None) | Q(event__due_at__isnull=False)  # Refunds may be due.
    if entry := user.entries.filter(unsettled, status__in=Entry.ACTIVE).first():
        raise NotAllowedError(
            f"You are in {entry.event.name}. Withdraw, or wait until it has ended."
        )


def _check_no_unused_seat(user: User) -> None:
    """Its price would later be paid into a wallet that nobody can open."""
    unused = user.won_seats.filter(status=WonSeat.Status.HELD, worth__gt=0)
    if not is_play_money() and (seat := unused.first()):
        raise NotAllowedError(
            f"You hold a won seat in {seat.target or 'another event'}. "
            "Use it, or ask the director to pay you its price."
        )


def _entries_as_data(user: User) -> object:
    entries = user.entries.select_related("event", "entrant").order_by("pk")
    return [
        {
            "event": entry.event.name,
            "status": entry.status,
            "joined_at": entry.joined_at.isoformat(),
            "random_value": entry.value,
            "disqualified_for": entry.entrant.disqualified_for or None,
            "place": entry.final_place,
            "prize": str(as_decimal(entry.prize)),
            "attempts": [
                {
                    "number": one.number,
                    "price": str(as_decimal(one.price)),
                    "tender": one.tender,
                    "sold_at": one.sold_at.isoformat(),
                }
                for one in sorted(entry.attempts.all(), key=lambda one: one.number)
            ],
            "extras": [
                {"name": one.name, "round": one.round_number, "attempt": one.attempt}
                for one in entry.add_ons.all()
            ],
            "items": [
                {
                    "description": one.description,
                    "value": str(as_decimal(one.value)),
                    "handed_over_at": one.handed_over_at and one.handed_over_at.isoformat(),
                    "owed_back": one.owed_back,
                }
                for one in entry.items.all()
            ],
        }
        for entry in entries.prefetch_related("attempts", "add_ons", "items")
    ]


def _seats_as_data(user: User) -> object:
    return [
        {
            "event": seat.target.name if seat.target else seat.slug,
            "won_in": seat.source.name,
            "worth": str(as_decimal(seat.worth)),
            "status": seat.status,
        }
        for seat in user.won_seats.select_related("target", "entry__event", "season")
    ]
