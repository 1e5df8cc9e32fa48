import json
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

import venue
from accounts import unconfirmed
from accounts.models import User
from accounts.names import MAX_LENGTH, clean_name
from accounts.profiles import is_name_free
from accounts.rendering import LongSelect
from accounts.zones import known_zones, site_zone
from config.setup import regional
from core import throttle
from venue.logos import LogoField
from wallet import currency
from wallet.money import currency_code

_ZONE_IS_SET = "The variable CUTCARD_TIME_ZONE sets this, and wins over any choice here."


class RegionalForm(forms.Form):
    time_zone = forms.ChoiceField(
        widget=LongSelect, help_text="New events start by this clock. Each can have its own."
    )
    currency = forms.ChoiceField(
        widget=LongSelect,
        help_text="You can change it until the first payment. Playing for real money may need "
        "a licence where you are.",
    )

    def __init__(self, data: Any = None, files: Any = None) -> None:
        code, zone = currency_code(), site_zone().key
        super().__init__(data, files, initial={"currency": code, "time_zone": zone})
        zones = [(one, one.replace("_", " ")) for one in sorted(known_zones() | {zone})]
        self._offer("time_zone", zones, _ZONE_IS_SET if settings.CUTCARD_TIME_ZONE else "")
        self._offer("currency", regional.currencies(code), currency.why_fixed())

    def _offer(self, name: str, choices: list[tuple[str, str]], why_fixed: str) -> None:
        field: Any = self.fields[name]
        field.choices = choices
        if why_fixed:
            field.disabled, field.help_text = True, why_fixed

    def clean_currency(self) -> str:
        """A page that was opened before the first payment must not seem to have been saved."""
        code: str = self.cleaned_data["currency"]
        if self.data.get("currency", code) != code:
            raise ValidationError("This can no longer be changed. Nothing was saved.")
        return code


class FirstStartForm(RegionalForm):
    venue_name = forms.CharField(
        label="Name of your venue or club",
        max_length=60,
        widget=forms.TextInput({"autocomplete": "organization", "dir": "auto", "autofocus": True}),
    )
    logo = LogoField(label="Logo, if you have one")
    name = forms.CharField(
        label="Your name",
        max_length=MAX_LENGTH,
        help_text="Players see it on the events that you direct.",
        widget=forms.TextInput({"autocomplete": "name", "dir": "auto"}),
    )
    email = forms.EmailField(
        label="Your email address",
        max_length=254,
        help_text="You sign in with it. No mail is sent to confirm it, so check the spelling.",
        widget=forms.EmailInput({"autocomplete": "username"}),
    )
    password = forms.CharField(
        strip=False,
        max_length=1000,
        help_text="At least 8 characters, and not a common one.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    field_order = ["venue_name", "logo", "time_zone", "currency", "name", "email", "password"]

    def __init__(self, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files)
        if not self.is_bound and not venue.current().time_zone:
            by_zone = json.dumps(regional.currency_by_zone(), separators=(",", ":"))
            self.fields["currency"].widget.attrs["data-by-zone"] = by_zone

    def clean_name(self) -> str:
        return clean_name(self.cleaned_data["name"])

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()

    def clean(self) -> None:
        name, email, password = map(self.cleaned_data.get, ("name", "email", "password"))
        own = User.objects.filter(email=email).first() if email else None
        if name and not (is_name_free(name, own) or unconfirmed.holder_of(name)):
            self.add_error("name", "That name is taken. Choose another.")
        if password is None:
            return
        try:
            if own and not unconfirmed.with_address(str(email)):
                _check_is_theirs(own, password)
            else:
                validate_password(password, User(name=name or "", email=email))
        except ValidationError as error:
            self.add_error("password", error)


def _check_is_theirs(user: User, password: str) -> None:
    may_try = throttle.allow(f"first-start:{user.pk}", times=5, seconds=300)
    if not may_try:
        raise ValidationError("Too many tries. Wait five minutes, or use another address.")
    if not (user.is_active and user.check_password(password)):
        raise ValidationError("That address has an account. Give its password, or use another.")


class MailTestForm(forms.Form):
    to = forms.EmailField(label="Send a test to", max_length=254)
