"""The admin's form for an event, and saving it."""

from typing import Any

from django import forms

from accounts.models import User
from accounts.zones import known_zones
from blackjack.formats import default_rules
from blackjack.rules import RulesError
from tournaments.desk import rule_fields
from tournaments.entries import waitlist
from tournaments.events import editing, locks, terms
from tournaments.models import Event
from tournaments.money import prizes
from tournaments.running import directing, lifecycle, timetable
from tournaments.running.locking import changing
from tournaments.staff import log
from wallet.money import format_money

RULES, FINAL_RULES = "rule_", "final_"


class SharesField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(prizes.percent, value)) if isinstance(value, list) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> list[int]:
        try:
            return prizes.parse_shares(super().clean(self.prepare_value(value)))
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class NewEventForm(forms.ModelForm[Event]):
    time_zone = forms.ChoiceField(
        choices=lambda: [(name, name) for name in sorted(known_zones())],
        help_text="The times on this page are in this zone. Each visitor sees their own.",
    )

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())

    def clean(self) -> dict[str, Any]:
        super().clean()
        for name, problem in editing.year_problems(self.cleaned_data).items():
            self.add_error(name, problem)
        return self.cleaned_data

    def _post_clean(self) -> None:
        super()._post_clean()  # type: ignore[misc]
        if self.errors:
            return
        for name, problem in self.problems().items():
            self.add_error(name if name in self.fields else None, problem)

    def problems(self) -> dict[str, str]:
        event = self.instance
        try:
            editing.check_settings(event)
        except forms.ValidationError as error:
            return {name: messages[0] for name, messages in error.message_dict.items()}
        moved = {"starts_at", "closes_at"} & set(self.changed_data)
        if moved and timetable.has_come(terms.closes_at(event)):
            return {
                "closes_at"
                if event.closes_at
                else "starts_at": "Registration would already be closed. Choose a later time."
            }
        return {}


class EventForm(NewEventForm):
    shares = SharesField(
        label="Prize shares",
        required=False,
        max_length=2_000,
        help_text="Percentages from first place down, such as 50, 30, 20. Empty: by field size.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        event = self.instance
        self.stored = Event.objects.get(pk=event.pk)
        usual_final = default_rules(event.format, final=True)._replace(**event.rules)
        self.fields |= rule_fields.rule_fields(RULES, default_rules(event.format), event.rules)
        self.fields |= rule_fields.rule_fields(FINAL_RULES, usual_final, event.final_rules)
        self.locked = locks.reasons(event)
        for name, field in self.fields.items():
            setting = "rules" if name.startswith((RULES, FINAL_RULES)) else name
            if setting in self.locked:
                field.disabled, field.help_text = True, self.locked[setting]

    def clean(self) -> dict[str, Any]:
        super().clean()
        event, data = self.instance, self.cleaned_data
        # The form drops fractions of a second, which would make an untouched time look moved.
        if "time_zone" not in self.changed_data:
            data |= {
                name: getattr(event, name)
                for name in editing.TIMES
                if name not in self.changed_data
            }
        if self.errors or "rules" in self.locked:
            return data
        event.rules = rule_fields.read_changes(RULES, data)
        event.final_rules = rule_fields.read_changes(FINAL_RULES, data)
        prefix = RULES
        try:
            default_rules(data["format"]).changed(event.rules)
            prefix = FINAL_RULES
            default_rules(data["format"], final=True).changed(event.rules | event.final_rules)
        except RulesError as error:
            self.add_error(prefix + error.setting, f"This {error.reason}.")
        return data

    def problems(self) -> dict[str, str]:
        if self.instance.has_begun:
            return locks.broken_promises(self.stored, self.instance)
        return super().problems() | locks.broken_promises(self.stored, self.instance)


def _as_logged(event: Event, name: str) -> str:
    if name == "director":  # By key, since the log must hold no names.
        return f"user {event.director_id}"
    value = getattr(event, name)
    if name in ("buy_in", "fee", "guarantee"):
        return format_money(value)
    if name in editing.TIMES and value:
        return f"{value.astimezone(event.zone):%Y-%m-%d %H:%M %Z}"
    if name == "shares":
        return ", ".join(f"{prizes.percent(share)}%" for share in value) or "usual"
    if name in ("rules", "final_rules"):
        changes = (f"{rule} {rule_fields.in_words(one)}" for rule, one in value.items())
        return ", ".join(changes) or "usual"
    return "none" if value in (None, "", []) else str(value)


def save_changes(edited: Event, by: User) -> None:
    """Store the settings that differ, and bring whatever follows from them into line."""
    with changing(edited.pk) as event:
        editable = {*editing.SETTINGS, *editing.TIMES, "slug"} - locks.reasons(event).keys()
        changed = sorted(name for name in editable if getattr(event, name) != getattr(edited, name))
        detail = "; ".join(
            f"{name}: {_as_logged(event, name)} → {_as_logged(edited, name)}" for name in changed
        )
        for name in changed:
            setattr(event, name, getattr(edited, name))
        if "chat" in changed:
            directing.switch_chat(event)
        if (
            event.status == Event.Status.CLOSED
            and not event.in_person
            and {"rules", "final_rules", "stages"} & set(changed)
        ):
            lifecycle.fix_plan(event)
        waitlist.make_offers(event)
        if changed and event.status != Event.Status.DRAFT:
            log.record(event, by, "Changed settings", detail=detail)
