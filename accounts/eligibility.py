"""Who may play (M1)."""

from collections.abc import Sequence
from datetime import date

from django.conf import settings
from django.utils import timezone
from django.utils.dateformat import format as format_date

from accounts.models import User
from core import clock, rows
from core.errors import NotAllowedError

ADULT_AGE = 18


def age_on(day: date, born: date) -> int:
    """Somebody born on 29 February gets older on 1 March in a year without one."""
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))


def is_excluded(user: User) -> bool:
    return user.excluded_until is not None and user.excluded_until > clock.now()


def check_good_standing(user: User) -> None:
    """Refuse somebody who is closed, banned or self-excluded."""
    if user.closed_at:
        raise NotAllowedError("This account is closed.")
    if user.banned_at or not user.is_active:
        raise NotAllowedError("This account is banned from the site.")
    if is_excluded(user):
        until = format_date(timezone.localtime(user.excluded_until), "j F Y, H:i T")
        raise NotAllowedError(f"This account is self-excluded until {until}.")


def bar_in_words(user: User) -> str:
    """For the desk. A player can sign in to see why, but a walk-in has only staff to ask."""
    if user.is_active and not is_excluded(user):
        return ""
    if user.closed_at or not user.is_walk_in:
        return "Cannot be entered"
    if not user.is_active:
        return "Banned"
    return f"Self-excluded until {format_date(timezone.localtime(user.excluded_until), 'j M Y')}"


def check_may_play(
    user: User, *, day: date, min_age: int, must_confirm: bool | None = None
) -> None:
    """`must_confirm` is for a caller who has asked `who_must_confirm` already."""
    if user.is_bot:
        return
    check_good_standing(user)
    walk_in = user.kind == User.Kind.WALK_IN
    min_age = max(min_age, ADULT_AGE)
    if user.born is None:
        if not walk_in:  # Staff check a walk-in's age in person.
            raise NotAllowedError("Add your date of birth in your settings first.")
    elif age_on(day, user.born) < min_age:
        raise NotAllowedError(f"Players must be {min_age} or older on the day of this event.")
    if who_must_confirm([user]) if must_confirm is None else must_confirm:
        raise NotAllowedError("Confirm your email address first.")


def who_must_confirm(users: Sequence[User]) -> set[int]:
    """The keys of those who cannot play until they have confirmed their address."""
    keys = {user.pk for user in users if user.kind == User.Kind.PLAYER}
    if settings.ACCOUNT_EMAIL_VERIFICATION != "mandatory" or not keys:
        return set()
    source = f"account_emailaddress WHERE user_id IN ({rows.marks(keys)}) AND verified"
    return keys - {key for (key,) in rows.select(["user_id"], source, *keys)}
