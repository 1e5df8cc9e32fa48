"""The admin's form for an event."""

from typing import Any

from django import forms
from django.utils import timezone

from accounts.rendering import LongSelect
from accounts.zones import known_zones
from blackjack.formats import default_rules
from blackjack.rules import RulesError
from core.stale_forms import Inputs, MergingForm
from core.times import MomentField
from tournaments.desk import rule_fields, structure_fields
from tournaments.events import editing, locks, structure, terms
from tournaments.models import Event
from tournaments.money import prizes
from tournaments.running import timetable
from tournaments.seasons import editing as seasons

RULES, FINAL_RULES = "rule_", "final_"
_REDRAWING = ("tables_at_once", "session_kind", "sessions", RULES + "table_size")
_REDRAWS = "People have entered: a change to the tables or the sessions draws their seats again."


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
        widget=LongSelect,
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
            self.add_error(self.field_for(name), problem)

    def field_for(self, setting: str) -> str | None:
        return setting if setting in self.fields else None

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


class EventForm(MergingForm[Event], NewEventForm):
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
        self.fields |= structure_fields.fields_for(event)
        self.locked = locks.reasons(event)
        for name, condition in structure_fields.SHOWN_IF.items():
            self.fields[name].widget.attrs["data-shown-if"] = condition
        if structure.is_sold(event):
            self.fields["closes_at"].help_text = "Empty: entries are taken until sales end."
        if structure.is_sold(event) and terms.entered(event).exists():
            for name in _REDRAWING:
                self.fields[name].help_text = f"{self.fields[name].help_text} {_REDRAWS}"
        for name, field in self.fields.items():
            setting = "rules" if name.startswith((RULES, FINAL_RULES)) else name
            setting = structure_fields.SETTING_OF.get(name, setting)
            if setting in self.locked:
                field.disabled, field.help_text = True, self.locked[setting]
            if isinstance(field, MomentField):
                field.stored = getattr(event, name)

    def stored_inputs(self) -> dict[str, Inputs]:
        with timezone.override(self.stored.zone):  # The page may have been sent with another.
            return super().stored_inputs()

    def clean(self) -> dict[str, Any]:
        super().clean()
        event, data = self.instance, self.cleaned_data
        if self.errors or "rules" in self.locked:
            return data
        for setting, value in structure_fields.read_changes(self).items():
            setattr(event, setting, value)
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

    def field_for(self, setting: str) -> str | None:
        if setting == "sessions" and not structure.fixed_sessions(self.instance):
            return "session_kind"
        return "has_reentry" if setting == "reentry" else super().field_for(setting)

    def problems(self) -> dict[str, str]:
        if self.instance.has_begun:
            return seasons.problems(self.instance) | locks.broken_promises(
                self.stored, self.instance
            )
        problems = super().problems()
        if "stages" in problems:
            return {"stages": f"{problems['stages']} The rounds are under Plan and prizes."}
        return problems | locks.broken_promises(self.stored, self.instance)
