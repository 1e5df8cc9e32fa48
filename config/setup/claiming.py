"""The one-time link by which a site with no staff gets its first."""

from allauth.account.models import EmailAddress
from django.conf import settings
from django.db.transaction import atomic
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from accounts import standing, unconfirmed
from accounts.models import User
from config.models import Claim
from config.setup import regional
from core import entropy
from core.errors import AlreadyDoneError
from venue.models import Venue

_ONLY_ROW = 1


def has_staff() -> bool:
    return User.objects.filter(is_staff=True).exists()


def is_awaited() -> bool:
    return Claim.objects.exists() and not has_staff()


def link() -> str | None:
    """The same from every process and after a restart, until the site has staff."""
    if has_staff():
        Claim.objects.all().delete()
        return None
    claim, _ = Claim.objects.get_or_create(
        pk=_ONLY_ROW, defaults={"token": entropy.new_seed()[:32]}
    )
    return settings.CUTCARD_SITE_URL + reverse("setup:claim", args=[claim.token])


def invitation() -> list[str]:
    """Lines for the terminal."""
    if (address := link()) is None:
        return []
    words = "To set this site up, open this link. It works once, so keep it to yourself:"
    return ["", words, "", f"    {address}", ""]


def is_valid(token: str) -> bool:
    claim = Claim.objects.first()
    return claim is not None and constant_time_compare(claim.token, token) and not has_staff()


@atomic
def claim(
    token: str,
    *,
    name: str,
    email: str,
    password: str,
    venue_name: str,
    logo: bytes | None,
    currency: str,
    time_zone: str,
) -> User:
    """Of two at once, only one finds the row there to delete."""
    deleted, _ = Claim.objects.filter(token=token).delete()
    if not deleted or has_staff():
        raise AlreadyDoneError("This site is set up already.")
    venue = Venue.load()
    venue.name, venue.logo = venue_name, logo or venue.logo
    venue.save()
    regional.choose(currency=currency, time_zone=time_zone)
    return _first_account(name, email, password)


def _first_account(name: str, email: str, password: str) -> User:
    """Whoever holds the link vouches for the address, as with `createsuperuser`.

    They may have signed up before they saw the link. An account that has been used stays theirs,
    since the form has checked its password.
    """
    if abandoned := unconfirmed.with_address(email):
        standing.close(abandoned)
    if namesake := unconfirmed.holder_of(name):
        unconfirmed.release_name(namesake, own=False)
    user = User.objects.filter(email=email).first()
    if user is None:
        return User.objects.create_superuser(email, name, password=password)
    user.name, user.is_staff, user.is_superuser = name, True, True
    user.save(update_fields=["name", "is_staff", "is_superuser"])
    EmailAddress.objects.update_or_create(
        user=user, email=email, defaults={"primary": True, "verified": True}
    )
    return user
