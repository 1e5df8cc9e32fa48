"""Sending what is stored, by mail or to a webhook: who has a letter, and when it is tried again."""

from collections.abc import Iterator

from django.db.models import QuerySet

from core import clock, vital
from tournaments.models import Letter

# A letter is leased while it is sent, and tried again once the lease has run out.
# Each lease is twice as long as the last, so that the attempts cover a week.
LEASE_SECONDS = 300
MOST_ATTEMPTS = 12
BATCH = 200


def leased(letters: QuerySet[Letter]) -> Iterator[Letter]:
    """Those that are due, the oldest first. Each is the caller's alone, for one attempt."""
    for letter in letters.filter(due_at__lte=clock.now()).order_by("due_at", "pk")[:BATCH]:
        if vital.stopping.is_set():
            return
        attempts, lease = letter.attempts + 1, LEASE_SECONDS * 2**letter.attempts
        retry_at = clock.after(lease) if attempts < MOST_ATTEMPTS else None
        # Of two workers, only one finds the count unchanged.
        if _row(letter).filter(attempts=letter.attempts).update(attempts=attempts, due_at=retry_at):
            yield letter


def mark_sent(letter: Letter, outcome: str = "") -> None:
    _row(letter).update(sent_at=clock.now(), due_at=None, outcome=outcome)


def mark_failed(letter: Letter, outcome: str) -> None:
    _row(letter).update(outcome=outcome)


def drop(letter: Letter) -> None:
    _row(letter).update(due_at=None)


def put_off(letter: Letter, outcome: str) -> None:
    """For a fault that is not this letter's, and so costs it no attempt."""
    retry_at = clock.after(LEASE_SECONDS)
    _row(letter).update(attempts=letter.attempts, due_at=retry_at, outcome=outcome)


def _row(letter: Letter) -> QuerySet[Letter]:
    return Letter.objects.filter(pk=letter.pk)
