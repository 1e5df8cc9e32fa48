import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import ratelimit
from django.contrib import messages
from django.http import HttpRequest

from accounts.models import User

logger = logging.getLogger(__name__)

AWAITED_MAIL = "awaited_mail"  # In the session.
MAIL_FAILED = "We could not send you mail. Check the address, or try again in a few minutes."


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        details = form.cleaned_data
        user.name, user.born = details["name"], details["born"]
        user.time_zone = details["time_zone"]
        super().save_user(request, user, form, commit)
        return user

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        if not ratelimit.consume(request, action="wrong_password", dry_run=True):
            raise self.validation_error("too_many_login_attempts")
        super().pre_authenticate(request, **credentials)

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        ratelimit.consume(request, action="wrong_password")

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError:
            logger.exception("Could not send %s", template_prefix)
            self.request.mail_failed = True
            # The pause between confirmation links must not hold up the next try.
            ratelimit.clear(self.request, action="confirm_email", key=email.lower())

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **more: Any
    ) -> None:
        if message_template.endswith("email_confirmation_sent.txt"):
            if not request.user.is_authenticated:
                return  # The next page says how it went.
            if mail_failed(request):
                messages.error(request, MAIL_FAILED)
                return
        super().add_message(request, level, message_template, *args, **more)

    def respond_email_verification_sent(self, request: HttpRequest, user: User | None) -> Any:
        # With an address that has an account there is no user, and the page must look the same.
        request.session[AWAITED_MAIL] = {
            "name": request.POST.get("name") or (user and user.name),
            "email": request.POST.get("email") or (user and user.email),
            "next": request.POST.get("next", ""),
            "failed": mail_failed(request),
        }
        return super().respond_email_verification_sent(request, user)


def mail_failed(request: HttpRequest) -> bool:
    return getattr(request, "mail_failed", False)
