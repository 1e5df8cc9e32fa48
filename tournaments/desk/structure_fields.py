"""Form fields for the settings that an event file gives as lists and objects."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from django import forms

from bracket.models import Session
from tournaments.desk.rows import Row, RowsField
from tournaments.events import files, structure
from tournaments.models import Event
from tournaments.money import prizes
from wallet.fields import MoneyFormField

FIXED, LISTED = "fixed", "list"
_REENTRY_TERMS = ("attempts", "buy_in", "fee")

# The fields that make up each setting.
PARTS = {
    "table_names": ("table_names",),
    "sessions": ("session_kind", "sessions"),
    "reentry": ("has_reentry", *(f"reentry_{name}" for name in _REENTRY_TERMS)),
    "prizes": ("prize_kind", "prizes"),
    "extras": ("extras",),
}
SETTING_OF = {part: setting for setting, parts in PARTS.items() for part in parts}
# Fields that count only with one answer to another: that field, the answer, and how to give it.
_DEPENDS_ON = {
    "sessions": ("session_kind", FIXED, "Choose “In sessions at fixed times” above"),
    "prizes": ("prize_kind", LISTED, "Choose “A list” above"),
    "shares": ("prize_kind", "", "Choose “Shares of the pool” above"),
    **dict.fromkeys(PARTS["reentry"][1:], ("has_reentry", True, "Tick “Sell re-entries” above")),
}
# As static/js/admin/shown-if.js reads them.
SHOWN_IF = {
    "table_names": "tables_at_once | in_person | table_names",
    "sessions": f"session_kind={FIXED}",
    "sales_minutes": "session_kind | has_reentry | sales_minutes",
    **dict.fromkeys(PARTS["reentry"][1:], "has_reentry"),
    "seat_choice": "in_person | seat_choice",
    "reservations": "in_person",
    "fee_to": f"fee | has_reentry | prize_kind={LISTED}",
    "shares": "prize_kind=",
    "prizes": f"prize_kind={LISTED}",
}


class PercentField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return prizes.percent(value) if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        text = super().clean(value).rstrip("% ").replace(",", ".")
        if text and not (re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,2})?", text) and Decimal(text) <= 100):
            raise forms.ValidationError("Enter a percentage up to 100, such as 50 or 12.5.")
        return int(Decimal(text) * 100) if text else None


def _number(label: str, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, **options)


def _text(label: str) -> forms.CharField:
    return forms.CharField(label=label, required=False)


def _money(label: str, **options: Any) -> MoneyFormField:
    return MoneyFormField(label=label, required=False, **options)


def _choice(label: str, choices: Mapping[str, str], **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=list(choices.items()), required=False, **options)


def _without(row: Mapping[str, Any], **usual: Any) -> Row:
    """A spare row must be empty, so the usual answer is shown as none."""
    return {key: value for key, value in row.items() if value != usual.get(key)}


def fields_for(event: Event) -> dict[str, forms.Field]:
    names = forms.CharField(
        label="Table names",
        required=False,
        initial="\n".join(event.table_names),
        widget=forms.Textarea({"rows": 3, "cols": 20}),
        help_text="One to a line, such as 12 or Blue. Empty: they are numbered from 1.",
    )
    extras = RowsField(
        "extras",
        {
            "name": _text("Name"),
            "price": _money("Price"),
            "to": _choice(
                "Goes to", {"": "The house", "pool": "The pool", "dealers": "The dealers"}
            ),
            "chips": _number("Chips"),
            "power_chips": _number("Power Chips"),
        },
        [_without(extra, to="house") for extra in event.extras],
        label="Extras",
        help_text="Each is sold once for each attempt or round. "
        "With real dealers it may be anything, such as a mulligan.",
    )
    own = {"table_names": names, "extras": extras}
    return own | _session_fields(event) | _reentry_fields(event) | _prize_fields(event)


def _session_fields(event: Event) -> dict[str, forms.Field]:
    listed = event.sessions if isinstance(event.sessions, list) else []
    kinds = {
        "": "With everybody seated at the start",
        structure.AS_THEY_FILL: "In sessions that start as they fill",
        FIXED: "In sessions at fixed times",
    }
    kept_for = {
        "": "Anyone",
        Session.For.FIRST_ATTEMPTS.value: "First attempts",
        Session.For.REENTRIES.value: "Re-entries",
    }
    return {
        "session_kind": _choice(
            "First round is played",
            kinds,
            initial=FIXED if listed else event.sessions or "",
            help_text="With sessions, entries stay on sale after play has begun.",
        ),
        "sessions": RowsField(
            "sessions",
            {"minutes": _number("Minutes after the start"), "for": _choice("Kept for", kept_for)},
            [_without(one, **{"for": Session.For.ANYONE}) for one in listed],
            label="Sessions",
            help_text="In order. 0 is the start itself, and 90 is an hour and a half later.",
        ),
    }


def _reentry_fields(event: Event) -> dict[str, forms.Field]:
    own = event.reentry or {}
    return {
        "has_reentry": forms.BooleanField(
            label="Sell re-entries",
            required=False,
            initial=bool(own),
            help_text="Somebody who is out of the first round may pay for another attempt.",
        ),
        "reentry_attempts": _number(
            "Attempts each",
            initial=own.get("attempts"),
            help_text="Counting the first. Empty: no limit.",
        ),
        "reentry_buy_in": _money(
            "Re-entry buy-in", initial=own.get("buy_in"), help_text="Empty: as for the first."
        ),
        "reentry_fee": _money(
            "Re-entry fee", initial=own.get("fee"), help_text="Empty: as for the first."
        ),
    }


def _prize_fields(event: Event) -> dict[str, forms.Field]:
    kinds = {"": "Shares of the pool", LISTED: "A list of amounts, shares, items or seats"}
    columns = {
        "from": _number("From entries"),
        "count": _number("Places"),
        "amount": _money("Amount"),
        "share": PercentField(label="Share, %", required=False),
        "item": _text("Item"),
        "value": _money("Item’s value"),
        "seat_in": _text("Seat in event"),
    }
    columns["count"].widget.attrs["placeholder"] = "1"
    return {
        "prize_kind": _choice("Prizes are", kinds, initial=LISTED if event.prizes else ""),
        "prizes": RowsField(
            "prizes",
            columns,
            list(_prize_rows(event)),
            _prize_lists,
            label="Prize list",
            help_text="From first place down. “Places” repeats a prize. Amounts come out of the "
            "pool first, and shares divide the rest. A number under “From entries” begins another "
            "list, for a field of at least that size. A seat is named by its event’s slug.",
        ),
    }


def _prize_rows(event: Event) -> Iterator[Row]:
    for one in sorted(event.prizes, key=lambda one: one.get("from", 0)):
        first, *rest = one["places"]
        yield first | {"from": one.get("from") or None}
        yield from rest


def _prize_lists(rows: list[Row]) -> list[Row]:
    lists: dict[int, list[Row]] = {}
    start = 0
    for row in rows:
        start = row.get("from", start)
        lists.setdefault(start, []).append({key: row[key] for key in row if key != "from"})
    return [
        ({"from": start} if start else {}) | {"places": places} for start, places in lists.items()
    ]


def read_changes(form: forms.BaseForm) -> dict[str, Any]:
    """The settings whose fields were edited. What cannot be read becomes an error on the form."""
    data, edited = dict(form.cleaned_data), set(form.changed_data)
    for name, (choice, answer, how) in _DEPENDS_ON.items():
        if data[choice] == answer:
            if name in PARTS and not data[name]:
                form.add_error(name, "Fill in at least one row.")
        elif name in edited and choice not in edited and data[name] not in (None, []):
            form.add_error(name, f"{how}, or empty this.")
    given = {name: data[f"reentry_{name}"] for name in _REENTRY_TERMS}
    reentry = {name: value for name, value in given.items() if value is not None}
    kind, is_listed = data["session_kind"], data["prize_kind"] == LISTED
    wanted = {
        "table_names": [name for name in map(str.strip, data["table_names"].splitlines()) if name],
        "sessions": data["sessions"] if kind == FIXED else kind or [],
        "reentry": reentry if data["has_reentry"] else None,
        "prizes": data["prizes"] if is_listed else [],
        "extras": data["extras"],
    }
    found = {}
    for setting, value in wanted.items():
        try:
            if edited.intersection(PARTS[setting]):
                found[setting] = files.read_field(setting, value)
        except files.BadFileError as error:
            place, why = error.problems[0]
            part = place.replace(".", "_")
            form.add_error(part if part in form.fields else PARTS[setting][0], why)
    if is_listed and "shares" in form.cleaned_data:
        form.cleaned_data["shares"] = found["shares"] = []
    return found
