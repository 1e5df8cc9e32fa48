from datetime import date
from typing import Any

from allauth.account import forms as allauth_forms
from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils import timezone

from accounts import unconfirmed
from accounts.eligibility import ADULT_AGE, age_on
from accounts.models import User
from accounts.names import MAX_LENGTH
from accounts.profiles import clean_player_name
from accounts.rendering import LongSelect
from accounts.zones import known_zones
from core import clock, throttle

OLDEST = 120
EXCLUSIONS = {
    1: "24 hours",
    7: "7 days",
    30: "30 days",
    183: "6 months",
    366: "1 year",
    1827: "5 years",
}


def check_adult(born: date) -> None:
    age = age_on(timezone.localdate(clock.now()), born)
    if not 0 <= age <= OLDEST:
        raise ValidationError("Check the year: that cannot be your date of birth.")
    if age < ADULT_AGE:
        raise ValidationError(f"You must be {ADULT_AGE} or older to play.")


def name_field() -> forms.CharField:
    return forms.CharField(
        label="Public name",
        max_length=MAX_LENGTH,
        help_text="Other players see this at the table and in results.",
        widget=forms.TextInput({"autocomplete": "nickname", "dir": "auto"}),
    )


def born_field() -> forms.DateField:
    return forms.DateField(
        label="Date of birth",
        help_text=f"You must be {ADULT_AGE} or older. Other players never see this.",
        # Only the order that a date input sends: 03/04/2000 could be either of two days.
        input_formats=["%Y-%m-%d"],
        error_messages={"invalid": "Enter a date as year-month-day, such as 1990-05-17."},
        validators=[check_adult],
        widget=forms.DateInput({"type": "date", "autocomplete": "bday"}, "%Y-%m-%d"),
    )


class SignupForm(allauth_forms.SignupForm):  # type: ignore[misc]
    name = name_field()
    born = born_field()
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-own-zone": True}))

    field_order = ["name", "born", "email", "password1"]
    # An unconfirmed sign-up that has the name, and whether the same person made it.
    holder: User | None = None
    holder_is_own = False

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["password1"].help_text = "At least 8 characters, and not a common one."
        for field in self.fields.values():
            field.widget.attrs.pop("placeholder", None)

    def clean_name(self) -> str:
        self.holder = unconfirmed.holder_of(self.cleaned_data["name"])
        name = clean_player_name(self.cleaned_data["name"], self.holder)
        if self.holder:
            self.holder_is_own = unconfirmed.is_own(self.holder, self.data.get("password1", ""))
            if not (self.holder_is_own or unconfirmed.has_lapsed(self.holder)):
                raise ValidationError(
                    "That name is taken. If you have just signed up with it, use the same password."
                )
        return name

    def clean_time_zone(self) -> str:
        # The browser fills this in unseen, so an unknown zone must not stop the sign-up.
        zone: str = self.cleaned_data["time_zone"]
        return zone if zone in known_zones() else ""

    def try_save(self, request: HttpRequest) -> Any:
        if self.holder and self.holder_is_own and self.holder.email == self.cleaned_data["email"]:
            return self.holder, None  # Nothing to correct, so its link is sent again.
        if self.holder:
            unconfirmed.release_name(self.holder, own=self.holder_is_own)
        return super().try_save(request)


def zone_choices() -> list[tuple[str, str]]:
    zones = [(zone, zone.replace("_", " ")) for zone in sorted(known_zones())]
    return [("", "Same as this device"), *zones]


class ProfileForm(forms.Form):
    name = name_field()
    born = born_field()
    time_zone = forms.ChoiceField(
        choices=zone_choices,
        widget=LongSelect,
        required=False,
        help_text="Start times are shown in this zone.",
    )

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data, initial={"name": user.name, "time_zone": user.time_zone})
        self.user = user
        if user.born:  # Once given, only staff can correct it.
            del self.fields["born"]

    def clean_name(self) -> str:
        return clean_player_name(self.cleaned_data["name"], self.user)


class ExclusionForm(forms.Form):
    days = forms.TypedChoiceField(label="For how long", choices=EXCLUSIONS, coerce=int)
    understood = forms.BooleanField(label="I understand that this cannot be undone")


class ClosingForm(forms.Form):
    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> None:
        if not throttle.allow(f"close:{self.user.pk}", times=5, seconds=300):
            raise ValidationError("Too many tries. Wait five minutes.")
        if not self.user.check_password(self.cleaned_data["password"]):
            raise ValidationError("That is not your password.")


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=200, widget=forms.TextInput({"class": "vTextField"}))
