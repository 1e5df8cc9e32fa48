"""Bans, self-exclusion and closing."""

from datetime import datetime, timedelta

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Max
from django.db.transaction import atomic
from django.utils.crypto import salted_hmac

from accounts import hooks
from accounts.eligibility import is_excluded
from accounts.models import User
from accounts.names import anonymous_name
from core import clock
from core.errors import NotAllowedError


@atomic
def ban(user: User, reason: str, *, by: User) -> None:
    _lock(user)
    _check_may_judge(user, by)
    if not reason.strip():
        raise NotAllowedError("A ban needs a reason.")
    if user.banned_at:
        return
    user.banned_at, user.ban_reason, user.is_active = clock.now(), reason.strip(), False
    user.save()
    hooks.barred.send(User, user=user)


@atomic
def lift_ban(user: User, *, by: User) -> None:
    _lock(user)
    _check_may_judge(user, by)
    user.banned_at, user.ban_reason, user.is_active = None, "", True
    user.save()


@atomic
def exclude(user: User, days: int) -> None:
    """Bar somebody from play at their own wish. Nothing shortens it."""
    _lock(user)
    until = clock.now() + timedelta(days=days)
    user.excluded_until = max(until, user.excluded_until or until)
    user.save()
    hooks.barred.send(User, user=user)


def inherited_exclusion(email: str) -> datetime | None:
    """Closing an account and signing up again does not end a self-exclusion."""
    closed = User.objects.filter(email_digest=_digest(email), excluded_until__gt=clock.now())
    until: datetime | None = closed.aggregate(until=Max("excluded_until"))["until"]
    return until


def check_may_close(user: User) -> None:
    if user.is_staff:
        raise NotAllowedError("Ask an administrator to remove your staff rights first.")
    for check in hooks.closing_checks:
        check(user)


@atomic
def close(user: User) -> None:
    """Forget who this was. Results and ledger rows stay, under an anonymous name."""
    _lock(user)
    if user.closed_at:
        return
    check_may_close(user)
    if user.email and is_excluded(user):
        user.email_digest = _digest(user.email)
    user.name, user.time_zone = anonymous_name(user.pk), ""
    user.email = user.born = user.last_login = None
    user.closed_at, user.is_active = clock.now(), False
    user.set_unusable_password()
    user.save()
    EmailAddress.objects.filter(user=user).delete()
    Authenticator.objects.filter(user=user).delete()
    LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(User), object_id=str(user.pk)
    ).update(object_repr=user.name)
    hooks.closed.send(User, user=user)


def _lock(user: User) -> None:
    user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))


def _check_may_judge(user: User, by: User) -> None:
    if user.closed_at or user.is_bot:
        raise NotAllowedError("A closed account or a bot cannot be banned or let back in.")
    if user.pk == by.pk:
        raise NotAllowedError("You cannot ban yourself.")
    if user.is_staff and not by.is_superuser:
        raise NotAllowedError("Only a superuser can ban staff or let them back in.")


def _digest(email: str) -> str:
    return salted_hmac("accounts.closed", email.lower(), algorithm="sha256").hexdigest()
