"""Who may do what at the desk."""

from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import AnonymousUser, Group, Permission
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from accounts.models import User
from tournaments.models import Assignment, Entry, Event

VIEW = "tournaments.view_event"
CREATE = "tournaments.add_event"
EDIT = "tournaments.change_event"
DIRECT = "tournaments.direct_event"
KEEP_SCORE = "tournaments.keep_score"
WORK_DESK = "tournaments.work_desk"

GROUPS = {
    "Director": (
        *(VIEW, DIRECT, KEEP_SCORE, WORK_DESK),
        *(CREATE, EDIT, "tournaments.delete_event"),
        *("tournaments.view_entry", "tournaments.view_act"),
    ),
    "Cashier": (VIEW, WORK_DESK, "tournaments.view_entry", "wallet.act_as_cashier"),
    "Desk cashier": (VIEW, WORK_DESK, "tournaments.view_entry"),
    "Scorekeeper": (VIEW, KEEP_SCORE),
}


def create_groups(using: str, **signal: Any) -> None:
    """After each migration. A group that exists is left as the operator has it."""
    if "apps" in signal and not any(
        model._meta.label == "tournaments.Event" for model in signal["apps"].get_models()
    ):
        return  # Only some apps were migrated.
    for label in ("tournaments", "wallet"):
        create_permissions(apps.get_app_config(label), verbosity=0, using=using)
    rows = Permission.objects.using(using).values_list("content_type__app_label", "codename", "pk")
    ids = {f"{label}.{codename}": pk for label, codename, pk in rows}
    for name, permissions in GROUPS.items():
        group, created = Group.objects.using(using).get_or_create(name=name)
        if created:
            group.permissions.set(ids[permission] for permission in permissions)


def limit_of(user: User) -> set[int] | None:
    """The keys of the only events that they work at, or None if they are not limited."""
    if user.is_superuser:
        return None
    keys = list(Assignment.objects.filter(user=user).values_list("event", flat=True))
    return set(filter(None, keys)) if keys else None


def events_for(user: User | AnonymousUser) -> QuerySet[Event]:
    """Those that they work at. Every staff list that spans events starts from these."""
    if not (isinstance(user, User) and user.is_staff):
        return Event.objects.none()
    limit = limit_of(user)
    return Event.objects.all() if limit is None else Event.objects.filter(pk__in=limit)


def works_at(user: User, event: Event) -> bool:
    limit = limit_of(user)
    return limit is None or event.pk in limit


def may_view(user: User | AnonymousUser, event: Event) -> bool:
    """Whether they see it even as a draft, or if it is private."""
    if not (isinstance(user, User) and user.is_staff):  # Former staff may still be in a group.
        return False
    return user.has_perm(VIEW) and works_at(user, event)


def may_create(user: User) -> bool:
    """Somebody who is limited to events could not open a new one."""
    return user.is_staff and user.has_perm(CREATE) and limit_of(user) is None


def plays_in(user: User, event: Event) -> bool:
    return event.entries.filter(user=user, status__in=Entry.ACTIVE).exists()


def check(user: User, event: Event, permission: str) -> None:
    if not (user.is_staff and user.has_perm(permission)):
        raise PermissionDenied("Your role does not include this.")
    if not works_at(user, event):
        raise PermissionDenied("Your role does not include this event.")
    if plays_in(user, event):
        raise PermissionDenied("You play in this event, so you cannot help to run it.")
