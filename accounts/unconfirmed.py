"""Sign-ups whose address was never confirmed, perhaps because it was mistyped.

Such a sign-up holds its name only while its first link works, and never against its own author.
"""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.db.transaction import atomic

from accounts import names, standing
from accounts.models import User
from accounts.profiles import numbered_name
from core import clock, throttle


def holder_of(name: str) -> User | None:
    return _unconfirmed().filter(name_key=names.name_key(name)).first()


def with_address(email: str) -> User | None:
    return _unconfirmed().filter(email=email).first()


def is_own(holder: User, password: str) -> bool:
    may_try = throttle.allow(f"sign-up-again:{holder.pk}", times=5, seconds=300)
    return may_try and holder.check_password(password)


def has_lapsed(holder: User) -> bool:
    link_life = timedelta(days=settings.ACCOUNT_EMAIL_CONFIRMATION_EXPIRE_DAYS)
    return holder.joined_at + link_life <= clock.now()


@atomic
def release_name(holder: User, *, own: bool) -> None:
    """Its author's second try closes it, so whoever got its link gets nothing by it."""
    # Looked up again under the lock: it may have been confirmed since.
    still = _unconfirmed().select_for_update(of=["self"], no_key=True).filter(pk=holder.pk).first()
    if still and own:
        standing.close(still)
    elif still:
        still.name = numbered_name(still.name)
        still.save(update_fields=["name"])


def _unconfirmed() -> QuerySet[User]:
    players = User.objects.filter(kind=User.Kind.PLAYER, is_active=True, is_staff=False)
    never_in = players.filter(last_login=None, emailaddress__verified=False)
    return never_in.exclude(emailaddress__verified=True)
