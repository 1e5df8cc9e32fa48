"""Reading a time of day as people type it."""

import re
import unicodedata
from datetime import datetime, time
from typing import Any

from django import forms
from django.utils import timezone

_WORDS = {"noon": time(12), "midday": time(12)}
_CLOCK = re.compile(
    r"(?P<hour>\d{1,2})"
    r"(?: ?[:.h]? ?(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.(?P<fraction>\d{1,6}))?)?)?"
    r" ?(?:(?P<half>[ap])\.? ?(?:m\.?)?|(?P<unit>h))?"
)
_HOW = "Enter a time such as 19:30 or 7:30 pm."


def read_time(text: str) -> time:
    """Without am or pm it is on the 24-hour clock. What could mean two things is refused."""
    typed = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    if typed in _WORDS:
        return _WORDS[typed]
    if typed == "midnight":
        raise forms.ValidationError(
            "Midnight could be either end of the day. Enter 00:00 or 23:59."
        )
    found = _CLOCK.fullmatch(typed)
    if found is None:
        raise forms.ValidationError(_HOW)
    hour, minute, second = (int(found[name] or 0) for name in ("hour", "minute", "second"))
    if found["half"]:
        if not 1 <= hour <= 12:
            raise forms.ValidationError(f"With am or pm, the hour is from 1 to 12. {_HOW}")
        hour = hour % 12 + 12 * (found["half"] == "p")
    elif 1 <= hour <= 12 and not (found["minute"] or found["unit"]):
        raise forms.ValidationError(f"Say {hour} am or {hour} pm.")
    try:
        return time(hour, minute, second, int((found["fraction"] or "").ljust(6, "0")))
    except ValueError:
        raise forms.ValidationError(f"There is no such time of day. {_HOW}") from None


class TimeField(forms.TimeField):
    def to_python(self, value: Any) -> time | None:
        return read_time(value) if value and isinstance(value, str) else super().to_python(value)


class MomentField(forms.SplitDateTimeField):
    """A date, and a time in any form that `read_time` knows.

    An untouched one stays as stored: its text has no fractions, and may name two moments.
    """

    stored: datetime | None = None

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.fields = [self.fields[0], TimeField(required=False)]
        # The field's own label can belong to neither of its two inputs.
        for widget, part in zip(self.widget.widgets, ("date", "time"), strict=True):
            widget.attrs["aria-label"] = f"{self.label}: {part}"

    def compress(self, data_list: Any) -> datetime | None:
        if self.stored:
            shown = timezone.make_naive(self.stored)
            if list(data_list) == [shown.date(), shown.time().replace(microsecond=0)]:
                return self.stored
        return super().compress(data_list)
