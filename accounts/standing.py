"""Bans, self-exclusion and closing."""

from datetime import datetime, timedelta

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.transaction import atomic

from accounts import addresses, hooks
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
    bar(user, reason.strip(), clock.now())


def bar(user: User, reason: str, since: datetime) -> None:
    """The ban itself. The caller holds their lock."""
    if user.banned_at:
        return
    user.banned_at, user.ban_reason, user.is_active = since, reason, False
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
    _exclude_until(user, clock.now() + timedelta(days=days))


def _exclude_until(user: User, until: datetime) -> None:
    _lock(user)
    user.excluded_until = max(until, user.excluded_until or until)
    user.save(update_fields=["excluded_until"])
    hooks.barred.send(User, user=user)


def what_barring_does(user: User) -> list[str]:
    """What a ban or a self-exclusion would withdraw or forfeit now."""
    return [line for effects in hooks.barring_effects for line in effects(user)]


def before_saving(instance: User, update_fields: object, raw: bool, **signal: object) -> None:
    """However an address comes or goes: by sign-up, a change, the desk or closing."""
    if raw and not instance.desk_key:  # From a dump that an earlier release made.
        instance.tidy()
    if raw or (isinstance(update_fields, frozenset) and "email" not in update_fields):
        return
    stored = User.objects.filter(pk=instance.pk).values_list("email", flat=True)
    old = stored.first() if instance.pk else None
    if old and old != instance.email:
        addresses.remember(instance, old)
    instance.has_a_new_address = bool(instance.email) and old != instance.email


def after_saving(instance: User, **signal: object) -> None:
    if not instance.has_a_new_address or not instance.email:
        return
    instance.has_a_new_address = False
    former = addresses.former_owners([instance.email]).get(instance.email, [])
    if owners := [owner for owner in former if owner != instance]:
        take_over(instance, owners)


@atomic
def take_over(user: User, owners: list[User]) -> None:
    """What bound the earlier owners of their address now binds them."""
    hooks.address_taken_over.send(User, user=user, owners=owners)
    if until := addresses.excluded_until(owners):
        _exclude_until(user, until)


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
    user.name = anonymous_name(user.pk)
    erase(user)
    if not (is_excluded(user) or any(holds(user) for holds in hooks.safeguards)):
        user.former_addresses.all().delete()
    for one in (user, *user.duplicates.all()):
        LogEntry.objects.filter(
            content_type=ContentType.objects.get_for_model(User), object_id=str(one.pk)
        ).update(object_repr=user.name)
        hooks.closed.send(User, user=one)


def erase(user: User) -> None:
    """Their personal details, and every way to sign in."""
    user.email = user.born = user.last_login = user.member_number = None
    user.legal_name = user.phone = user.time_zone = ""
    user.id_checked_at = user.id_checked_by = None
    user.closed_at, user.is_active = clock.now(), False
    user.set_unusable_password()
    user.save()
    EmailAddress.objects.filter(user=user).delete()
    Authenticator.objects.filter(user=user).delete()


def _lock(user: User) -> None:
    user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))


def _check_may_judge(user: User, by: User) -> None:
    if user.closed_at or user.is_bot:
        raise NotAllowedError("A closed account or a bot cannot be banned or let back in.")
    if user.pk == by.pk:
        raise NotAllowedError("You cannot ban yourself.")
    if user.is_staff and not by.is_superuser:
        raise NotAllowedError("Only a superuser can ban staff or let them back in.")
