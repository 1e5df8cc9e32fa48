"""Recognising an address that another account has given up, by changing it or by closing.

A self-exclusion or a spending limit would mean little if a new account shed it, so both pass to
whoever takes up the address next.
"""

from collections.abc import Iterable
from datetime import datetime

from allauth.account.models import EmailAddress
from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils.crypto import salted_hmac

from accounts.models import FormerAddress, User
from core import clock


def _digest(email: str) -> str:
    return salted_hmac("accounts.closed", email.lower(), algorithm="sha256").hexdigest()


def remember(user: User, email: str) -> None:
    """Not one that they could have confirmed and never did: it may be a stranger's, mistyped."""
    unconfirmed = EmailAddress.objects.filter(user=user, email=email, verified=False)
    if not (settings.ACCOUNT_EMAIL_VERIFICATION == "mandatory" and unconfirmed.exists()):
        FormerAddress.objects.get_or_create(user=user, digest=_digest(email))


def former_owners(emails: Iterable[str]) -> dict[str, list[User]]:
    """For those of the addresses that have any."""
    by_digest, owners = {_digest(email): email for email in emails}, dict[str, list[User]]()
    for former in FormerAddress.objects.filter(digest__in=by_digest).select_related("user"):
        owners.setdefault(by_digest[former.digest], []).append(former.user)
    return owners


def earlier_accounts(user: User) -> QuerySet[User]:
    """Other accounts that gave up an address which this one has or had, or were merged into it."""
    shared = Q(digest__in=user.former_addresses.values("digest"))
    if user.email:
        shared |= Q(digest=_digest(user.email))
    owners = FormerAddress.objects.filter(shared).exclude(user=user).values("user")
    return User.objects.filter(pk__in=owners.union(user.duplicates.values("pk")))


def excluded_until(users: Iterable[User]) -> datetime | None:
    ends = (user.excluded_until for user in users if user.excluded_until)
    return max((end for end in ends if end > clock.now()), default=None)
