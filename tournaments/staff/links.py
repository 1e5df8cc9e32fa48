"""Links that work once and need no mail: an invitation, or a new password (docs/staff.md)."""

from datetime import timedelta
from hashlib import sha256

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.crypto import salted_hmac

from accounts import by_name, member_records, rights, tokens
from accounts.models import User
from core import clock
from core.errors import NotAllowedError
from tournaments.models import Event, StaffLink
from tournaments.staff import jobs, roles

INVITATION_LIFE, PASSWORD_LINK_LIFE = timedelta(hours=48), timedelta(hours=1)
MAX_OPEN = 100


class UsedError(NotAllowedError):
    pass


class NameTakenError(NotAllowedError):
    pass


def token_for(by: User, key: str) -> str:
    """`key` is in its maker's page alone, so a second press or a reload shows the same link."""
    return salted_hmac("staff link", f"{by.pk}:{key}", algorithm="sha256").hexdigest()[:32]


def _digest(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def address(token: str) -> str:
    return f"{settings.CUTCARD_SITE_URL}{reverse('tournaments:join', args=[token])}"


def find(token: str) -> StaffLink | None:
    links = StaffLink.objects.select_related("by", "event", "person")
    return links.filter(digest=_digest(token)).first()


def open_links() -> QuerySet[StaffLink]:
    return StaffLink.objects.filter(used_at=None, expires_at__gt=clock.now())


@transaction.atomic
def invite(job: jobs.Job, event: Event | None, *, by: User, key: str) -> None:
    [by] = rights.lock(by)
    jobs.check_may_offer(by, job, event)
    _make(by, key, INVITATION_LIFE, job=job.title, event=event)


@transaction.atomic
def offer_password(person: User, *, by: User, key: str) -> None:
    person, by = rights.lock(person, by)
    _check_may_reset(by, person)
    earlier = open_links().filter(person=person).exclude(digest=_digest(token_for(by, key)))
    earlier.update(expires_at=clock.now())
    if _make(by, key, PASSWORD_LINK_LIFE, person=person):
        member_records.record(person, by, "Made a link for a new password.")


def _check_may_reset(by: User, person: User) -> None:
    jobs.check_may_manage(by, person)
    if not by_name.signs_in_by_name(person) or by == person or not person.is_active:
        raise NotAllowedError("Such a link is only for other staff who have no email address.")


def _make(by: User, key: str, life: timedelta, **purpose: object) -> bool:
    token = token_for(by, key)
    if find(token):
        return False
    if open_links().count() >= MAX_OPEN:
        raise NotAllowedError(f"{MAX_OPEN} links are open already. Withdraw some first.")
    StaffLink.objects.create(digest=_digest(token), by=by, expires_at=clock.now() + life, **purpose)
    return True


def may_withdraw(by: User, link: StaffLink) -> bool:
    if link.job:
        return by.is_superuser or jobs.JOBS[link.job] in jobs.offered_by(by)
    return link.person is not None and jobs.may_manage(by, link.person)


@transaction.atomic
def withdraw(link_id: int, *, by: User) -> None:
    link = StaffLink.objects.select_for_update().filter(pk=link_id).first()
    if link and not may_withdraw(by, link):
        raise NotAllowedError("Only a superuser can withdraw this link.")
    if link and link.used_at:
        raise NotAllowedError(f"{link.person} has used that link already.")
    open_links().filter(pk=link_id).update(expires_at=clock.now())


def check_works(link: StaffLink) -> None:
    """Its maker must still have the right to make it."""
    if link.used_at:
        raise UsedError("This link has been used, and it works only once.")
    if link.expires_at <= clock.now():
        raise NotAllowedError("This link has expired, or was withdrawn.")
    try:
        if link.job:
            jobs.check_may_offer(link.by, jobs.JOBS[link.job], link.event)
        elif link.person:
            _check_may_reset(link.by, link.person)
    except NotAllowedError:
        raise NotAllowedError("Whoever made this link can no longer give what it offers.") from None


def objection(link: StaffLink, user: User) -> str:
    """Why somebody who has an account cannot accept this invitation."""
    job = jobs.JOBS[link.job]
    if jobs.has_already(user, job, link.event):
        return "You can do all of that already, so the link is left for somebody else."
    if link.event and roles.plays_in(user, link.event):
        return "You play in this event, so you cannot help to run it."
    loses = not jobs.on_accepting(user, job, link.event).includes(jobs.post_of(user))
    if user.is_staff and loses and not jobs.may_manage(link.by, user):
        return "It would replace your present job, which only a superuser can change."
    return ""


def _use(link: StaffLink, *people: User) -> tuple[StaffLink, list[User]]:
    """The link and these people as they are now. People are always locked before links."""
    maker, *locked = rights.lock(link.by, *people)
    held = StaffLink.objects.select_for_update().filter(pk=link.pk).first()
    if held is None:
        raise NotAllowedError("The event of this link has been deleted.")
    held.by = maker
    check_works(held)
    held.used_at = clock.now()
    return held, locked


def _take_up(link: StaffLink, user: User) -> None:
    jobs.store(user, jobs.on_accepting(user, jobs.JOBS[link.job], link.event), link.by)
    link.person = user
    link.save()
    open_links().filter(person=user).update(expires_at=clock.now())


@transaction.atomic
def accept(link: StaffLink, user: User) -> None:
    link, [user] = _use(link, user)
    if problem := objection(link, user):
        raise NotAllowedError(problem)
    _take_up(link, user)


def join(link: StaffLink, name: str, password: str) -> User:
    """Accept it with a new account, which has no address."""
    user = User(name=name)
    user.set_password(password)  # Slow, so before the lock.
    try:
        with transaction.atomic():
            link, _ = _use(link)
            user.save()
            _take_up(link, user)
    except IntegrityError:
        raise NameTakenError("That name was taken a moment ago. Choose another.") from None
    return user


def choose_password(link: StaffLink, password: str) -> User:
    """Their other sessions end with the old password."""
    user = User.objects.get(pk=link.person_id or 0)
    user.set_password(password)
    with transaction.atomic():
        link, _ = _use(link, user)
        link.save()
        user.save(update_fields=["password"])
        tokens.revoke(user)
    return user
