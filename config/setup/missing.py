"""What is not set up yet, each with its remedy."""

from collections.abc import Iterator
from datetime import timedelta
from email.utils import parseaddr
from typing import NamedTuple

from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.urls import reverse

import venue
from accounts.models import User
from config import backups
from config.settings.environment import START_COMMAND
from config.setup import mail_trial
from core import clock, site_address
from tournaments.models import Letter
from wallet import currency
from wallet.money import is_play_money

BACKUP_IS_OLD = timedelta(days=7)


class Missing(NamedTuple):
    what: str
    remedy: str
    link: str = ""
    url: str = ""
    command: str = ""


def for_user(user: User) -> list[Missing]:
    """Only what they can put right. The demo needs none of it."""
    if settings.CUTCARD_DEMO:
        return []
    found = [*_address(), *_mail(), *_backup(), *_venue()] if user.is_superuser else []
    if (user.is_superuser or not is_play_money()) and not is_mfa_enabled(user):
        remedy = "With it, your password alone does not let anybody in. It needs no internet."
        found.append(
            Missing("Two-factor sign-in is off", remedy, "Turn it on", reverse("mfa_index"))
        )
    return found


def _address() -> Iterator[Missing]:
    if site_address.is_local():
        yield Missing(
            "Phones cannot open this site",
            "Its links and QR codes work only on this computer. On the internet, set "
            "CUTCARD_SITE_URL to its address. In a room, start it with --lan, as in",
            command=START_COMMAND.for_a_room,
        )


def _mail() -> Iterator[Missing]:
    page = reverse("setup:mail")
    if not mail_trial.server():
        remedy = (
            "Nobody can finish signing up, or reset a password. Selling seats at the desk needs "
            "no mail."
        )
        yield Missing("No mail is sent", remedy, "Set up mail", page)
    elif parseaddr(settings.DEFAULT_FROM_EMAIL)[1].endswith("@localhost"):
        remedy = "Mail servers refuse a sender at localhost. Set CUTCARD_MAIL_FROM."
        yield Missing("Mail has no sender", remedy, "Test mail", page)
    elif _mail_is_held_up():
        remedy = "Some of it waits to be tried again. A test shows the server’s reason."
        yield Missing("Mail is held up", remedy, "Test mail", page)


def _mail_is_held_up() -> bool:
    """A letter that has not failed also waits: while it is sent, or for its batch's turn."""
    return Letter.objects.filter(webhook=None, due_at__gt=clock.now()).exclude(outcome="").exists()


def _backup() -> Iterator[Missing]:
    page, latest = reverse("admin:backups"), backups.latest()
    if failure := backups.last_failure():
        yield Missing("The last backup failed", failure, "Try again", page)
    elif latest is None or clock.now() - latest.made_at > BACKUP_IS_OLD:
        what = "There is no recent backup" if latest else "There is no backup"
        yield Missing(what, "Keep a copy away from this computer.", "Make one", page)


def _venue() -> Iterator[Missing]:
    page, chosen = reverse("setup:regional"), venue.current()
    if not chosen.name:
        look = reverse("admin:venue_venue_changelist")
        yield Missing("Your venue has no name", "Pages and slips say “Cutcard”.", "Name it", look)
    if not (settings.CUTCARD_TIME_ZONE or chosen.time_zone):
        remedy = "New events start by UTC."
        yield Missing("No time zone is chosen", remedy, "Choose one", page)
    if is_play_money() and not currency.why_fixed():
        remedy = "You can choose a currency until the first payment, or the first player signs up."
        yield Missing("Prices are in play money", remedy, "Choose a currency", page)
