"""What holds whenever rights are taken from somebody, on any page."""

from django.contrib import auth
from django.contrib.sessions.models import Session
from django.db.models import Q
from django.utils import timezone

from accounts import tokens
from accounts.models import User
from core.errors import NotAllowedError
from core.realtime import credentials, topics
from core.sessions import SessionStore

_SUPERUSERS = Q(is_superuser=True, is_staff=True, is_active=True)


def lock(*people: User) -> list[User]:
    """These people as they are now, locked with every superuser: two cannot remove each other."""
    keys = [one.pk for one in people]
    rows = User.objects.filter(_SUPERUSERS | Q(pk__in=keys)).select_for_update(no_key=True)
    found = {one.pk: one for one in rows.order_by("pk")}
    return [found[key] for key in keys]


def check_another_superuser(user: User) -> None:
    """Call `lock` first."""
    if list(User.objects.filter(_SUPERUSERS).values_list("pk", flat=True)[:2]) == [user.pk]:
        raise NotAllowedError(f"{user} is the only superuser. Make somebody else one first.")


def sign_out_everywhere(user: User) -> None:
    """Sessions, the API token and sockets. It reads every session, so hold no lock meanwhile."""
    rows = Session.objects.filter(expire_date__gt=timezone.now()).values_list("pk", "session_data")
    decode, owner = SessionStore().decode, str(user.pk)
    keys = [key for key, data in rows.iterator() if decode(data).get(auth.SESSION_KEY) == owner]
    Session.objects.filter(pk__in=keys).delete()
    tokens.revoke(user)
    topics.publish_on_commit(credentials.CHANGED_TOPIC, user=user.pk)
