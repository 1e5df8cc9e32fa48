"""Showing what an action would do by doing it, and rolling it back."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction

from accounts.models import User
from tournaments.models import Event, Item
from tournaments.money import owing
from tournaments.running import seat_changes
from tournaments.running.locking import lock
from wallet.money import format_money


def fingerprint(effect: Iterable[str]) -> str:
    """Sent back with a confirmation, so that nobody confirms other than what they were shown."""
    return hashlib.sha256("\n".join(effect).encode()).hexdigest()


@contextmanager
def trial(event: Event) -> Iterator[Event]:
    """A fresh copy of the event to act on. Nothing is stored, sent or queued."""
    with transaction.atomic():
        yield lock(event.pk)
        transaction.set_rollback(True)


@contextmanager
def prize_changes(event: Event, lines: list[str]) -> Iterator[list[seat_changes.Question]]:
    """Adds a line for each prize, item or seat that the enclosed work changes.

    The list that it gives is then filled with what the director must decide.
    """

    def prizes() -> dict[User, int]:
        winners = event.entries.filter(prize__gt=0).select_related("user")
        return {entry.user: entry.prize for entry in winners.order_by("place", "position")}

    before, old_items, old_seats = prizes(), _items(event), seat_changes.picture(event)
    questions: list[seat_changes.Question] = []
    yield questions
    after = prizes()
    owed = owing.by_user(event)
    for user in after | before:
        old, new = before.get(user, 0), after.get(user, 0)
        if old != new:
            lines.append(_prize_change(user, old, new, owed.get(user.pk, owing.Owing())))
    lines += _item_changes(old_items, _items(event))
    new_seats = seat_changes.picture(event)
    lines += seat_changes.in_words(old_seats, new_seats)
    questions += seat_changes.questions(old_seats, new_seats)


def _items(event: Event) -> dict[int, Item]:
    items = Item.objects.filter(entry__event=event).select_related("entry__user")
    return {item.pk: item for item in items}


def _item_changes(old: dict[int, Item], new: dict[int, Item]) -> Iterator[str]:
    for pk, item in (old | new).items():
        user, was_due = item.entry.user, pk in old and not old[pk].owed_back
        is_due = pk in new and not item.owed_back
        if is_due and not was_due:
            yield f"{user} {'keeps' if item.handed_over_at else 'wins'} “{item}”."
        elif was_due and not is_due:
            back = " It was handed over, and is owed back." if item.handed_over_at else ""
            yield f"{user} no longer wins “{item}”.{back}"


def _prize_change(user: User, old: int, new: int, owed: owing.Owing) -> str:
    instead = f", and {format_money(new)} is paid instead" if new else ""
    text = f"{user}’s prize of {format_money(old)} is reversed{instead}."
    if not old:
        text = f"{user} is paid {format_money(new)}."
    if owed.cash < 0:
        text += f" They were paid in cash, and will owe the desk {format_money(-owed.cash)}."
    elif owed.prize < new:
        text += f" They were paid in cash, and will be owed {format_money(owed.net)} more."
    if new and user.closed_at:
        text += " Their account is closed, so only a cashier can pay it out."
    return text
