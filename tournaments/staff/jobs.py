"""Giving people jobs, and taking them away. A job is one of the groups in `roles`."""

from typing import NamedTuple

from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.db.models import Q

from accounts import member_records, rights
from accounts.models import User
from core import clock
from core.errors import NotAllowedError
from tournaments.models import Assignment, Event, StaffLink
from tournaments.staff import roles


class Job(NamedTuple):
    title: str  # and the name of its group, but for a superuser, who needs none
    summary: str
    # It reaches nothing beyond events, so a director may offer it, and for one event alone.
    is_at_the_desk: bool = False
    handles_money: bool = True


SCOREKEEPER = Job("Scorekeeper", "Enters chip counts and results, and prints.", True, False)
SUPERUSER = Job("Superuser", "Can do everything, with staff, settings and backups.")
JOBS = {
    job.title: job
    for job in (
        SCOREKEEPER,
        Job("Desk cashier", "Sells seats, checks players in and pays prizes.", True),
        Job("Cashier", "Works every event’s desk, and pays money into and out of wallets."),
        Job("Director", "Creates and runs events, and invites scorekeepers and desk cashiers."),
        SUPERUSER,
    )
}


class Post(NamedTuple):
    """What somebody does, and where."""

    titles: frozenset[str]
    limit: set[int] | None  # as `roles.limit_of`

    def includes(self, other: "Post") -> bool:
        wide_enough = self.limit is None or (other.limit is not None and other.limit <= self.limit)
        return SUPERUSER.title in self.titles or (wide_enough and other.titles <= self.titles)


def post_of(user: User) -> Post:
    if not user.is_staff:
        return Post(frozenset(), set())
    if user.is_superuser:
        return Post(frozenset([SUPERUSER.title]), None)
    return Post(frozenset(user.groups.values_list("name", flat=True)), roles.limit_of(user))


def post_for(job: Job, event: Event | None) -> Post:
    return Post(frozenset([job.title]), {event.pk} if event else None)


def offered_by(user: User) -> list[Job]:
    """Never one with a right that they lack, whatever the operator has made of the groups."""
    if not (user.is_staff and user.has_perm(roles.DIRECT)) or roles.limit_of(user) is not None:
        return []
    groups = set(Group.objects.values_list("name", flat=True))
    if user.is_superuser:
        return [job for job in JOBS.values() if job.title in groups or job is SUPERUSER]
    own = [job for job in JOBS.values() if job.is_at_the_desk and job.title in groups]
    return [job for job in own if user.has_perms(_permissions(job))]


def _permissions(job: Job) -> list[str]:
    rows = Permission.objects.filter(group__name=job.title)
    return [".".join(row) for row in rows.values_list("content_type__app_label", "codename")]


def check_may_offer(by: User, job: Job, event: Event | None) -> None:
    if job not in offered_by(by):
        raise NotAllowedError(f"Only a superuser can make somebody a {job.title.lower()}.")
    if event and not job.is_at_the_desk:
        raise NotAllowedError(f"A {job.title.lower()} cannot be limited to one event.")


def may_manage(by: User, person: User) -> bool:
    """A director may, if they could have given the person all that they have."""
    offered = {job.title for job in offered_by(by)}
    if not (offered and person.is_staff):
        return False
    is_below = post_of(person).titles <= offered and not person.user_permissions.exists()
    return by.is_superuser or is_below


def check_may_manage(by: User, person: User) -> None:
    if not person.is_staff:
        raise NotAllowedError(f"{person} is not on the staff any more.")
    if not may_manage(by, person):
        raise NotAllowedError(f"Only a superuser can change what {person} may do.")


def has_already(user: User, job: Job, event: Event | None) -> bool:
    if not user.is_staff or job is SUPERUSER:
        return user.is_staff and user.is_superuser
    limit = roles.limit_of(user)
    reaches = limit is None or (event is not None and event.pk in limit)
    return reaches and user.has_perms(_permissions(job))


def on_accepting(user: User, job: Job, event: Event | None) -> Post:
    """Both posts, if together they give no more than each. Otherwise the new one alone."""
    old, new = post_of(user), post_for(job, event)
    if old.limit == new.limit:
        return Post(old.titles | new.titles, new.limit)
    if old.titles == new.titles and old.limit is not None and new.limit is not None:
        return Post(new.titles, old.limit | new.limit)
    return new


def store(person: User, post: Post, by: User) -> None:
    """The person must be locked, and `by` checked."""
    if not person.is_staff or not post.includes(post_of(person)):
        person.user_permissions.clear()  # Any that were left over must not come back to life.
    person.is_staff, person.is_superuser = bool(post.titles), SUPERUSER.title in post.titles
    person.save(update_fields=["is_staff", "is_superuser"])
    person.groups.set(Group.objects.filter(name__in=post.titles - {SUPERUSER.title}))
    person.assignments.all().delete()
    Assignment.objects.bulk_create(Assignment(user=person, event_id=pk) for pk in post.limit or ())
    where = f", at event {', '.join(map(str, sorted(post.limit)))}" if post.limit else ""
    titles = " and ".join(sorted(post.titles))
    member_records.record(person, by, f"Made {titles}{where}." if titles else "Removed from staff.")


def change(person: User, job: Job, event: Event | None, *, by: User) -> bool:
    """Whether they have lost anything by it, and so were signed out."""
    return _replace(person, by, job, event)


def remove(person: User, *, by: User) -> None:
    """The account stays, since the audit log and the ledger name it."""
    _replace(person, by, None, None)


def _replace(person: User, by: User, job: Job | None, event: Event | None) -> bool:
    with transaction.atomic():
        person, by = rights.lock(person, by)
        check_may_manage(by, person)
        if job:
            check_may_offer(by, job, event)
        if job is not SUPERUSER:
            rights.check_another_superuser(person)
        post = post_for(job, event) if job else Post(frozenset(), None)
        is_less = not job or not post.includes(post_of(person))
        store(person, post, by)
        theirs = Q(person=person) | Q(by=person) if is_less else Q(person=person)
        StaffLink.objects.filter(theirs, used_at=None).update(expires_at=clock.now())
    if is_less:
        rights.sign_out_everywhere(person)
    return is_less
