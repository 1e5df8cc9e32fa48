import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.core.mail import EmailMultiAlternatives
from django.http import HttpRequest
from django.urls import reverse

import venue
from accounts import by_name
from accounts.models import User
from accounts.pages import signed_in
from venue.mail import in_house_style

logger = logging.getLogger(__name__)

AWAITED_MAIL = "awaited_mail"  # In the session.
MAIL_FAILED = "We could not send you mail. Check the address, or try again in a few minutes."
_VERIFICATION_STAGE = "accounts.by_name.EmailVerificationStage"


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

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        """A name has the same limits on wrong passwords as an address."""
        if "username" not in credentials:
            return super().authenticate(request, **credentials)
        self.pre_authenticate(request, **credentials)
        if user := by_name.check(credentials["username"], credentials["password"]):
            self._rollback_login_failed_rl_usage()
        else:
            self.authentication_failed(request, **credentials)
        return user

    def reauthenticate(self, user: User, password: str) -> bool:
        if by_name.signs_in_by_name(user):
            found = self.authenticate(self.request, username=user.name_key, password=password)
            return bool(found == user)
        return bool(super().reauthenticate(user, password))

    def get_login_stages(self) -> list[str]:
        own = {"allauth.account.stages.EmailVerificationStage": _VERIFICATION_STAGE}
        return [own.get(stage, stage) for stage in super().get_login_stages()]

    def get_login_redirect_url(self, request: HttpRequest) -> str:
        user = signed_in(request)
        if user.is_staff and by_name.signs_in_by_name(user):  # They came to work, not to play.
            return reverse("admin:my_job")
        return str(super().get_login_redirect_url(request))

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        ratelimit.consume(request, action="wrong_password")

    def format_email_subject(self, subject: str) -> str:
        return f"[{venue.current().title}] {subject}"

    def render_mail(self, *args: Any, **more: Any) -> EmailMultiAlternatives:
        site = self.request.build_absolute_uri("/") if self.request else settings.CUTCARD_SITE_URL
        return in_house_style(super().render_mail(*args, **more), site.removesuffix("/"))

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
