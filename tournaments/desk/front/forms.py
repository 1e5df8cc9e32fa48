from datetime import date
from uuid import uuid4

from django import forms

from accounts.names import MAX_LENGTH
from core import clock
from tournaments.imports.reading import dates, people
from tournaments.models import MAX_REASON_LENGTH


class OnceForm(forms.Form):
    token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)


class WalkInForm(OnceForm):
    name = forms.CharField(
        max_length=MAX_LENGTH,
        help_text="Shown on the public bracket.",
        widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}),
    )
    email = forms.EmailField(
        required=False,
        max_length=people.MAX_EMAIL_LENGTH,
        help_text="Optional. An account with this address is entered under its own name.",
        widget=forms.EmailInput({"autocomplete": "off"}),
    )
    born = forms.DateField(
        label="Date of birth",
        required=False,
        input_formats=["%Y-%m-%d"],
        help_text="Optional. Without it, check their age yourself.",
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )
    check_in = forms.BooleanField(label="Check in now", required=False, initial=True)

    def clean_name(self) -> str:
        return people.clean_name(self.cleaned_data["name"])

    def clean_born(self) -> date | None:
        born: date | None = self.cleaned_data["born"]
        if born and (born.year < dates.EARLIEST_YEAR or born > clock.now().date()):
            raise forms.ValidationError("This cannot be a date of birth. Check the year.")
        return born

    def person(self) -> people.Person:
        details = self.cleaned_data
        return people.Person(details["name"], details["email"].lower() or None, details["born"])


class RemovalForm(OnceForm):
    reason = forms.CharField(max_length=MAX_REASON_LENGTH, help_text="Kept in the audit log.")
    handed_back = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)


class CashForm(forms.Form):
    """What any button of a person's cash page sends."""

    action = forms.ChoiceField(
        choices=[(one, one) for one in ("settle", "to_wallet", "write_off", "add_on", "undo")]
    )
    amount = forms.IntegerField(required=False)
    seen = forms.IntegerField(required=False, min_value=0, max_value=10**18)
    round = forms.IntegerField(required=False, min_value=0, max_value=999)
    reason = forms.CharField(required=False, max_length=MAX_REASON_LENGTH)


class UploadForm(forms.Form):
    file = forms.FileField(
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
        error_messages={"empty": "The file is empty."},
    )


class ListingForm(OnceForm):
    """Carries what was read from step to step, so that the server keeps no copy of the file."""

    listing = forms.CharField()
    date_order = forms.ChoiceField(choices=list(dates.ORDERS.items()), required=False)
    added = forms.IntegerField(required=False)
    cash = forms.IntegerField(required=False)
