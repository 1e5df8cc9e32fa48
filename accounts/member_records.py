"""What staff change about a person. Each change is logged, without what was typed."""

from collections.abc import Mapping
from typing import Any

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import IntegrityError
from django.db.models import QuerySet
from django.db.transaction import atomic

from accounts import standing
from accounts.models import Member, User
from core import clock
from core.errors import NotAllowedError

_OF_ANYBODY = ("legal_name", "member_number", "phone", "has_public_profile")
_OF_A_WALK_IN = ("name", "born")
_MAY_ADD_AN_ADDRESS = ("tournaments.direct_event", "wallet.act_as_cashier")


def editable(user: User, by: User) -> tuple[str, ...]:
    """Whoever could change an address could reset its password, so one can only be added.

    That hands over the record and its wallet, which is not for a helper at the door to do.
    """
    if not user.is_walk_in:
        return _OF_ANYBODY
    may_add = not user.email and any(map(by.has_perm, _MAY_ADD_AN_ADDRESS))
    return (*_OF_ANYBODY, *_OF_A_WALK_IN, *("email",) * may_add)


def _log() -> ContentType:
    return ContentType.objects.get_for_model(Member, for_concrete_model=False)


def record(user: User | None, by: User, what: str) -> None:
    LogEntry.objects.create(
        action_time=clock.now(),
        user=by,
        content_type=_log(),
        object_id=str(user.pk) if user else None,
        object_repr=f"Member record {user.pk}" if user else what,
        action_flag=CHANGE,
        change_message=what,
    )


def history(user: User) -> QuerySet[LogEntry]:
    """With that of the records that were merged into theirs. The newest first."""
    keys = [user.pk, *user.duplicates.values_list("pk", flat=True)]
    lines = LogEntry.objects.filter(content_type=_log(), object_id__in=list(map(str, keys)))
    return lines.select_related("user").order_by("-pk")


def _hold(user: User) -> User:
    held = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if held.closed_at:
        raise NotAllowedError("This record has been closed or merged, so nothing was saved.")
    return held


def _save(user: User, changes: Mapping[str, Any], by: User) -> None:
    changed = [name for name, value in changes.items() if getattr(user, name) != value]
    if not changed:
        return
    if not set(changed) <= set(editable(user, by)):
        raise NotAllowedError("Some of these details are no longer the desk's to change.")
    for name in changed:
        setattr(user, name, changes[name])
    try:
        with atomic():
            user.save(update_fields=changed)
    except IntegrityError:
        raise NotAllowedError("Somebody else has that member number or address.") from None
    labels = {field.name: str(field.verbose_name) for field in User._meta.fields}
    record(user, by, f"Changed: {', '.join(labels[name] for name in changed)}.")


@atomic
def change(user: User, changes: Mapping[str, Any], *, by: User) -> None:
    _save(_hold(user), changes, by)


@atomic
def fill_in(user: User, details: Mapping[str, Any], *, by: User) -> None:
    """Only what their record lacks."""
    user = _hold(user)
    lacking = [one for one in editable(user, by) if details.get(one) and not getattr(user, one)]
    _save(user, {name: details[name] for name in lacking}, by)


@atomic
def set_id_checked(user: User, checked: bool, *, by: User) -> None:
    """A second check leaves the first as it is."""
    user = _hold(user)
    if user.pk == by.pk:
        raise NotAllowedError("Somebody else must check your ID.")
    if checked != bool(user.id_checked_at):
        user.id_checked_at, user.id_checked_by = (clock.now(), by) if checked else (None, None)
        user.save(update_fields=["id_checked_at", "id_checked_by"])
        record(user, by, "Checked their ID." if checked else "Took back the ID check.")


@atomic
def exclude(user: User, days: int, *, by: User) -> None:
    """For a walk-in, who has no settings page to do it on."""
    user = _hold(user)
    if not user.is_walk_in:
        raise NotAllowedError("A player excludes themselves, in their own settings.")
    standing.exclude(user, days)
    record(user, by, "Recorded a self-exclusion.")
