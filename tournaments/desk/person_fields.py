"""The fields of a person, as the desk and the member's page both ask for them."""

from datetime import date
from typing import Any

from django import forms

from accounts import finding, members, names
from core import clock
from tournaments.imports.reading import dates, people

_UNAIDED = {"autocomplete": "off"}


class NameField(forms.CharField):
    widget = forms.TextInput(_UNAIDED)

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=names.MAX_LENGTH, **options)

    def clean(self, value: Any) -> str:
        name = super().clean(value)
        if members.is_scan(name) or (len(name) > 3 and name.isdecimal()):
            raise forms.ValidationError("This is a card's number. Type their name here.")
        return people.clean_name(name) if name else ""


class MemberNumberField(forms.CharField):
    widget = forms.TextInput(_UNAIDED | {"data-scanned": True, "spellcheck": "false"})

    def __init__(self) -> None:
        super().__init__(
            required=False,
            max_length=finding.MAX_SEARCH_LENGTH,
            help_text="Type it, or scan their card.",
        )

    def clean(self, value: Any) -> str | None:
        return members.clean_member_number(super().clean(value))


class PhoneField(forms.CharField):
    widget = forms.TextInput(_UNAIDED | {"inputmode": "tel"})

    def __init__(self) -> None:
        super().__init__(required=False, max_length=members.MAX_PHONE_LENGTH)

    def clean(self, value: Any) -> str:
        return members.clean_phone(super().clean(value))


class AddressField(forms.EmailField):
    widget = forms.EmailInput(_UNAIDED)

    def __init__(self, help_text: str) -> None:
        super().__init__(required=False, max_length=people.MAX_EMAIL_LENGTH, help_text=help_text)

    def clean(self, value: Any) -> str | None:
        return super().clean(value).lower() or None


class BornField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")

    def __init__(self) -> None:
        super().__init__(
            label="Date of birth",
            required=False,
            input_formats=["%Y-%m-%d"],
            help_text="Without it, check their age yourself.",
        )

    def validate(self, value: date | None) -> None:
        if value and (value.year < dates.EARLIEST_YEAR or value > clock.now().date()):
            raise forms.ValidationError("This cannot be a date of birth. Check the year.")
