"""What the import's pages send. They carry the file's cells along, so the server keeps no copy."""

import re

from django import forms
from django.core import signing

from tournaments.desk.front.forms import OnceForm
from tournaments.imports import importing
from tournaments.imports.reading import cells, dates
from tournaments.imports.reading.columns import Meaning
from tournaments.imports.reading.listing import Choices
from tournaments.imports.reading.problems import BadListError, Problem
from tournaments.models import Event

MAX_CARRIED_BYTES = 2_400_000  # Django takes 2.5 MB of fields.
LOST = Problem("The list got lost. Upload the file again.")


def _salt(event: Event) -> str:
    return f"desk.import.cells.{event.pk}"


def packed(event: Event, grid: cells.Grid) -> str:
    carried = signing.dumps(grid, salt=_salt(event), compress=True)
    if len(carried) > MAX_CARRIED_BYTES:
        cause = "The file holds too much to preview. Delete sheets or columns that are not needed."
        raise BadListError(Problem(cause))
    return carried


class UploadForm(forms.Form):
    file = forms.FileField(
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls,.ods"}),
        error_messages={"empty": "The file is empty."},
    )


class PreviewForm(OnceForm):
    """The template draws its fields, since there is one for each column and row."""

    listing = forms.CharField()
    stamp = forms.CharField(required=False)
    sheet = forms.CharField(required=False, strip=False)
    header_row = forms.IntegerField(required=False, min_value=0)
    shown_sheet = forms.CharField(required=False, strip=False)
    shown_header_row = forms.IntegerField(required=False, min_value=0)
    date_order = forms.ChoiceField(choices=list(dates.ORDERS.items()), required=False)
    tender = forms.ChoiceField(choices=list(importing.TENDERS.items()), required=False)

    def grid(self, event: Event) -> cells.Grid:
        try:
            sheets, *rest = signing.loads(self.cleaned_data["listing"], salt=_salt(event))
        except signing.BadSignature:
            raise BadListError(LOST) from None
        return cells.Grid([cells.Sheet(*sheet) for sheet in sheets], *rest)

    def _rows(self, name: str) -> frozenset[int]:
        found = (re.fullmatch(rf"{name}-([0-9]{{1,7}})", key) for key in self.data)
        return frozenset(int(one[1]) for one in found if one)

    def choices(self) -> Choices:
        """What was chosen for one sheet or header says nothing about another."""
        sent = self.cleaned_data
        if sent["sheet"] and sent["sheet"] != sent["shown_sheet"]:
            return Choices(sent["sheet"])
        is_new_header = sent["header_row"] not in (None, sent["shown_header_row"])
        meanings = {
            name.removeprefix("column-"): Meaning(self.data[name])
            for name in self.data
            if name.startswith("column-") and self.data[name] in Meaning.values
        }
        return Choices(
            sent["sheet"],
            sent["header_row"] if is_new_header or "own_header" in self.data else None,
            {} if is_new_header else meanings,
            self._rows("out"),
            self._rows("keep"),
            sent["date_order"],
        )
