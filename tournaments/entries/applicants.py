"""What entering must know of people, read for any number at once and before the event's lock."""

from collections.abc import Sequence
from typing import NamedTuple

from accounts import eligibility
from accounts.models import User
from core import rows
from wallet import spending


class Applicant(NamedTuple):
    user: User
    must_confirm_email: bool
    has_a_limit: bool


def of(users: Sequence[User]) -> list[Applicant]:
    unconfirmed, limited = eligibility.who_must_confirm(users), spending.who_has_a_limit(users)
    return [Applicant(user, user.pk in unconfirmed, user.pk in limited) for user in users]


def hold(users: Sequence[User]) -> list[Applicant]:
    """Lock them and read them afresh. A ban that races an entry then either stops it or finds it.

    A ban locks the player before their events, so the same order is kept where it can be.
    """
    fresh = rows.by_key(User, [user.pk for user in users if not user.is_bot], lock=True)
    return of([fresh.get(user.pk, user) for user in users])
