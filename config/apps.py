from email.utils import parseaddr
from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.core import checks
from django.db.models.signals import pre_migrate

from config import planner
from config.settings.reading import secret


class SiteConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        from accounts.models import User
        from config.setup import claiming
        from core import searching
        from core.realtime import credentials
        from tournaments.models import Event
        from wallet import personal

        searching.ignore_accents(User, "name")
        searching.ignore_accents(Event, "name")
        credentials.announce_changes()
        personal.awaiting_set_up.append(claiming.is_awaited)
        pre_migrate.connect(planner.store_defaults, sender=self)
        checks.register(check_deployment, checks.Tags.security, deploy=True)
        checks.register(check_mail, deploy=True)


def check_deployment(**options: Any) -> list[checks.CheckMessage]:
    problems = {
        "W001": settings.CUTCARD_DEMO
        and "CUTCARD_DEMO is on: addresses are not confirmed, and the dummy processor is allowed.",
        "W002": settings.REDIS_URL
        and not secret("CUTCARD_SECRET_KEY")
        and "A cluster's processes must share one key. Set CUTCARD_SECRET_KEY.",
        "W003": not settings.CUTCARD_SITE_URL.startswith("https:")
        and "Set CUTCARD_SITE_URL to the site's https address. That turns on Django's safeguards.",
    }
    return [checks.Warning(text, id=f"cutcard.{name}") for name, text in problems.items() if text]


def check_mail(**options: Any) -> list[checks.CheckMessage]:
    if settings.EMAIL_BACKEND != "django.core.mail.backends.smtp.EmailBackend":
        text = "No mail is sent, so nobody can finish signing up. Set EMAIL_URL to an SMTP server."
        return [checks.Error(text, id="cutcard.E001")]
    if parseaddr(settings.DEFAULT_FROM_EMAIL)[1].endswith("@localhost"):
        text = "Mail servers refuse a sender at localhost. Set CUTCARD_MAIL_FROM."
        return [checks.Warning(text, id="cutcard.W004")]
    return []
