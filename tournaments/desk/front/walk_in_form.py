"""Who is at the desk: somebody new, or somebody whom it knows."""

from contextlib import suppress
from typing import Any

from django import forms
from django.http import Http404, QueryDict

from accounts import finding, member_records, walk_ins
from accounts.eligibility import age_on
from accounts.models import User
from tournaments.desk import person_fields
from tournaments.desk.front.forms import SaleForm
from tournaments.entries import roster
from tournaments.events import terms
from tournaments.imports.reading.people import Person, same_name_key
from tournaments.members import visits
from tournaments.models import Event

NEW = "new"
_DETAILS = ("member_number", "phone", "email", "born")


def _user(key: str) -> User | None:
    """One who has been merged since the page was opened is found under their new record."""
    known = User.objects.filter(pk=int(key)) if key.isdecimal() and len(key) < 18 else None
    user = known and known.exclude(kind=User.Kind.BOT).first()
    return (user.merged_into or user) if user else None


class WalkInForm(SaleForm):
    """`who` is a known person's id, or `NEW`. It is asked for when somebody looks like them."""

    who = forms.CharField(required=False, max_length=20)
    name = person_fields.NameField(
        help_text="As on their ID. Public, unless you give another below."
    )
    public_name = person_fields.NameField(
        label="Shown in public as", required=False, help_text="Such as “Zoë R.”. Empty: in full."
    )
    member_number = person_fields.MemberNumberField()
    phone = person_fields.PhoneField()
    email = person_fields.AddressField(
        "An account with this address is entered under its own name."
    )
    born = person_fields.BornField()
    id_checked = forms.BooleanField(label="I checked their ID", required=False)
    no_profile = forms.BooleanField(label="No public profile", required=False)
    check_in = forms.BooleanField(label="Check in now", required=False, initial=True)

    def __init__(self, event: Event, data: QueryDict | None, query: QueryDict, by: User) -> None:
        super().__init__(data, initial={name: query.get(name) for name in ("name", *_DETAILS)})
        self.event, self.lookalikes = event, list[visits.Known]()
        self.returning = _user(query.get("member", ""))
        if "member" in query and self.returning is None:
            raise Http404("There is no such member.")
        if self.returning:
            self._ask_only_what_is_lacking(self.returning, by)
            return
        self.fields["name"].widget.attrs["autofocus"] = True
        if not self.is_bound and self.initial["name"]:
            with suppress(forms.ValidationError):
                self._look_for(Person(self.initial["name"].replace("\0", ""), None, None))

    def _ask_only_what_is_lacking(self, user: User, by: User) -> None:
        [self.known] = visits.of([user])
        lacking = {name for name in member_records.editable(user, by) if not getattr(user, name)}
        for name in {"name", "public_name", "no_profile", *_DETAILS} - lacking:
            del self.fields[name]
        if "email" in self.fields:
            self.fields["email"].help_text = ""
        if user.id_checked_at:
            del self.fields["id_checked"]

    @property
    def details(self) -> list[forms.BoundField]:
        return [self[name] for name in ("public_name", *_DETAILS) if name in self.fields]

    @property
    def ticks(self) -> list[forms.BoundField]:
        names = ("check_in", "id_checked", "no_profile")
        return [self[name] for name in names if name in self.fields]

    def _look_for(self, person: Person) -> None:
        [draft] = walk_ins.drafts([person.details])
        found = finding.lookalikes(draft)
        here = set(self.event.entries.filter(user__in=found).values_list("user", flat=True))

        def is_on_the_list_as_typed(user: User) -> bool:
            """The sale itself knows these for who they are."""
            same = same_name_key(user.desk_name) == same_name_key(person.name)
            same = same and user.born == person.born
            return user.pk in here and same and self.is_bound and not person.member_number

        if not any(map(is_on_the_list_as_typed, found)):
            self.lookalikes = visits.of(found)

    def clean(self) -> dict[str, Any]:
        sent = self.cleaned_data
        if self.errors:
            return sent
        for name in ("public_name", *_DETAILS, "id_checked", "no_profile"):
            sent.setdefault(name, None)
        if roster.served_by(self.event, sent["token"]):  # A second press, which the sale refuses.
            return sent
        owner = finding.people().filter(email=sent["email"]).first() if sent["email"] else None
        if not (self.returning or owner):
            self._look_for(self._typed())
        chosen = self.returning or _user(sent["who"]) or owner
        least = self.event.min_age
        if chosen and sent["born"] and age_on(terms.day(self.event), sent["born"]) < least:
            self.add_error("born", f"Players must be {least} or older on the event's day.")
        number = sent["member_number"]
        holder = User.objects.filter(member_number=number).first() if number else None
        if holder and holder != chosen:
            self.add_error("member_number", f"This number belongs to {holder.desk_name}.")
        if self.lookalikes and not chosen and sent["who"] != NEW:
            raise forms.ValidationError(
                "Nothing was sold yet. Somebody like this is known already: say who it is."
            )
        return sent

    def _typed(self) -> Person:
        sent = self.cleaned_data
        return Person(
            sent["name"],
            sent["email"],
            sent["born"],
            member_number=sent["member_number"],
            phone=sent["phone"],
            public_name=sent["public_name"] if sent["public_name"] != sent["name"] else "",
            id_checked=sent["id_checked"],
        )

    def person(self) -> Person | User:
        return self.returning or _user(self.cleaned_data["who"]) or self._typed()
