from copy import copy
from typing import Any

from django import forms

from accounts import member_records, members, names
from accounts.forms import EXCLUSIONS
from accounts.models import User
from core.stale_forms import MergingForm
from tournaments.desk import person_fields


class MemberForm(MergingForm[User]):
    name = person_fields.NameField(
        label="Public name", help_text="Brackets, results and proofs show only this."
    )
    legal_name = forms.CharField(
        required=False,
        max_length=members.MAX_LEGAL_NAME_LENGTH,
        help_text="For staff and receipts. Empty: the same as the public name.",
    )
    member_number = person_fields.MemberNumberField()
    phone = person_fields.PhoneField()
    email = person_fields.AddressField("Once it is saved, the desk cannot change it.")
    born = person_fields.BornField()
    has_public_profile = forms.BooleanField(label="Has a public profile", required=False)

    class Meta:
        model = User
        fields = [
            *("legal_name", "name", "member_number", "phone"),
            *("email", "born", "has_public_profile"),
        ]

    def __init__(self, data: Any, member: User, by: User) -> None:
        # A copy, so that the rest of the page shows what is stored and not what was typed.
        super().__init__(data, instance=copy(member))
        for name in self.fields.keys() - member_records.editable(member, by):
            del self.fields[name]
        if member.is_walk_in:  # So that giving them a short public name does not lose it.
            self.initial["legal_name"] = member.desk_name

    def changes(self) -> dict[str, Any]:
        """Only what was edited, so that nothing done meanwhile is written over."""
        sent = self.cleaned_data
        changes = {name: sent[name] for name in self.changed_data}
        if "name" in sent and changes.keys() & {"name", "legal_name"}:
            changes["legal_name"] = "" if sent["legal_name"] == sent["name"] else sent["legal_name"]
        return changes

    def clean_legal_name(self) -> str:
        typed = self.cleaned_data["legal_name"]
        return names.clean_name(typed, members.MAX_LEGAL_NAME_LENGTH) if typed else ""

    def validate_unique(self) -> None:
        """As Django does, but saying who has it."""
        others = User.objects.exclude(pk=self.instance.pk)
        for name in ("member_number", "email"):
            value = self.cleaned_data.get(name)
            if value and (holder := others.filter(**{name: value}).first()):
                self.add_error(
                    name, f"This belongs to {holder.desk_name}. If that is them, merge the two."
                )


class ExclusionForm(forms.Form):
    days = forms.TypedChoiceField(label="For how long", choices=EXCLUSIONS, coerce=int)
    asked = forms.BooleanField(label="They asked for this, and know that it cannot be undone")
