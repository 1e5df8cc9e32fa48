"""Admin forms that notice what somebody else has saved since they were opened."""

from hashlib import sha256
from typing import Any, TypeAlias, TypeVar

from django import forms
from django.db.models import Model

M = TypeVar("M", bound=Model)
Inputs: TypeAlias = dict[str, list[str]]  # one field, as a browser sends it

OPENED_WITH = "opened_with"


class MergingForm(forms.ModelForm[M]):
    """If the row has changed meanwhile, it is shown again with both people's changes, unsaved.

    The page carries `opened_with`, which tells a field that was edited from one that is only old.
    """

    def stored_inputs(self) -> dict[str, Inputs]:
        return {
            one.name: _inputs(one.field.widget, one.html_name, one.field.prepare_value(one.initial))
            for one in self
        }

    @property
    def opened_with(self) -> str:
        return " ".join(
            f"{name}:{_digest(inputs)}"
            for name, inputs in self.stored_inputs().items()
            if not self.fields[name].disabled
        )

    def full_clean(self) -> None:
        self._warnings = self._merge() if OPENED_WITH in self.data else []
        super().full_clean()

    def clean(self) -> dict[str, Any]:
        super().clean()
        for name, warning in self._warnings:
            self.add_error(name, warning)
        return self.cleaned_data

    def _merge(self) -> list[tuple[str | None, str]]:
        """Put the stored value into each field that was left alone. Gives warnings, by field."""
        opened = dict(part.partition(":")[::2] for part in self.data[OPENED_WITH].split())
        merged = self.data.copy()  # type: ignore[attr-defined]
        warnings: list[tuple[str | None, str]] = []
        news = []
        for name, stored in self.stored_inputs().items():
            field = self[name]
            typed = _inputs(field.field.widget, field.html_name, field.data)
            # A field that was locked at the time is not sent at all.
            edited = name in opened and _digest(typed) != opened[name]
            if typed == stored:
                continue
            if field.field.disabled:
                if edited:
                    yours = _in_words(field, typed)
                    warnings.append((name, f"This has been locked since, so it cannot be {yours}."))
                continue
            if not edited:
                for key, values in stored.items():
                    merged.setlist(key, values)
            if name in opened and _digest(stored) != opened[name]:
                theirs = _in_words(field, stored)
                news.append(f"{field.label} is now {theirs}")
                if edited:
                    warning = f"Somebody else has made this {theirs}. Saving again replaces that."
                    warnings.append((name, warning))
        self.data = merged
        if news:
            summary = (
                f"This changed while your page was open: {'; '.join(news)}. Nothing of yours is "
                "saved yet. The form now has those changes and yours: check it, and save again."
            )
            warnings.append((None, summary))
        return warnings


def _inputs(widget: Any, name: str, value: Any) -> Inputs:
    widget = getattr(widget, "widget", widget)  # Admin wraps the widgets of related rows.
    if hasattr(widget, "as_inputs"):  # A list of rows, whose order counts.
        return dict(widget.as_inputs(name, value))
    if suffixes := getattr(widget, "widgets_names", None):  # A date and a time, say.
        parts = value if isinstance(value, list) else widget.decompress(value)
        return {
            key: values
            for suffix, one, part in zip(suffixes, widget.widgets, parts, strict=True)
            for key, values in _inputs(one, name + suffix, part).items()
        }
    if isinstance(widget, forms.CheckboxInput):
        return {name: ["on"] if value else []}
    shown = widget.format_value(value)
    texts = shown if isinstance(shown, list) else [shown or ""]
    return {name: sorted("\n".join(text.strip().splitlines()) for text in texts)}


def _digest(inputs: Inputs) -> str:
    return sha256(repr(inputs).encode()).hexdigest()[:12]


def _in_words(field: forms.BoundField, inputs: Inputs) -> str:
    texts = [text for values in inputs.values() for text in values if text]
    if hasattr(field.field.widget, "in_words"):
        texts = [field.field.widget.in_words(inputs)]
    if isinstance(field.field, forms.BooleanField):
        return "ticked" if texts else "unticked"
    if choices := getattr(field.field, "choices", None):
        texts = [", ".join(str(label) for key, label in choices if str(key) in (texts or [""]))]
    return f"“{' '.join(texts)}”" if any(texts) else "empty"
