import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib import messages
from django.http import HttpRequest

from accounts.models import User

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        details = form.cleaned_data
        user.name, user.born = details["name"], details["born"]
        user.time_zone = details["time_zone"]
        super().save_user(request, user, form, commit)
        return user

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError:
            logger.exception("Could not send %s", template_prefix)
            messages.error(
                self.request, "We could not send you mail just now. Try again in a few minutes."
            )
            self.request.mail_failed = True

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **more: Any
    ) -> None:
        failed = getattr(request, "mail_failed", False)
        if not (failed and message_template.endswith("email_confirmation_sent.txt")):
            super().add_message(request, level, message_template, *args, **more)
