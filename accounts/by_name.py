"""Signing in by name, for staff who joined by invitation and so have no address."""

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account import stages
from django import forms
from django.core.exceptions import ValidationError

from accounts import names
from accounts.models import User


def signs_in_by_name(user: User) -> bool:
    """Others never do: names are public, so anybody could use up their tries."""
    return user.kind == User.Kind.PLAYER and not user.email and not user.closed_at


def holder_of(name: str) -> User | None:
    user = User.objects.filter(kind=User.Kind.PLAYER, name_key=names.name_key(name)).first()
    return user if user and signs_in_by_name(user) else None


def check(name: str, password: str) -> User | None:
    user = holder_of(name)
    if user is None:
        User().set_password(password)  # So that it takes as long.
    return user if user and user.check_password(password) else None


class LoginForm(allauth_forms.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        typing = {"autocomplete": "username", "inputmode": "email", "autocapitalize": "none"}
        self.fields["login"] = forms.CharField(
            label="Email",
            max_length=320,
            help_text="Staff with no address: type your name.",
            widget=forms.TextInput(typing | {"spellcheck": "false"}),
        )

    def _is_a_name(self) -> bool:
        login = self.cleaned_data["login"]
        if "@" not in login:
            return True
        return bool(holder_of(login)) and not User.objects.filter(email=login.lower()).exists()

    def user_credentials(self) -> dict[str, str]:
        login, password = self.cleaned_data["login"], self.cleaned_data["password"]
        if self._is_a_name():
            return {"username": names.name_key(login), "password": password}
        return {"email": login.lower(), "password": password}

    def clean(self) -> Any:
        try:
            return super().clean()
        except ValidationError as error:
            if error.code == "email_password_mismatch" and self._is_a_name():
                raise ValidationError(
                    "That name and password do not match. If your account has an email address, "
                    "type that. Staff who have forgotten their password can ask for a new link."
                ) from None
            raise


class EmailVerificationStage(stages.EmailVerificationStage):  # type: ignore[misc]
    def handle(self) -> Any:
        has_none = self.login.user and signs_in_by_name(self.login.user)
        return (None, True) if has_none else super().handle()
