"""A form field that is a list of rows, such as sessions or prizes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from core.stale_forms import Inputs
from tournaments.events import files

Columns = Mapping[str, forms.Field]
Typed = dict[str, str]  # one row, by column
Row = dict[str, Any]

SPARE_ROWS = 4


class RowsWidget(forms.Widget):
    """A column's inputs share one name, so rows can be added and removed with no counting."""

    def __init__(self, columns: Columns) -> None:
        super().__init__()
        self.columns = columns

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[Typed]:
        return self._rows({key: data.getlist(f"{name}-{key}") for key in self.columns})

    def _rows(self, by_column: Mapping[str, Sequence[str]]) -> list[Typed]:
        rows = (
            {key: "".join(texts[index : index + 1]).strip() for key, texts in by_column.items()}
            for index in range(max(map(len, by_column.values())))
        )
        return [row for row in rows if any(row.values())]

    def as_inputs(self, name: str, rows: Sequence[Typed]) -> Inputs:
        return {f"{name}-{key}": [row[key] for row in rows] for key in self.columns}

    def in_words(self, inputs: Inputs) -> str:
        return "; ".join(
            ", ".join(
                f"{str(self.columns[key].label).lower()} {text}"
                for key, text in row.items()
                if text
            )
            for row in self._rows(dict(zip(self.columns, inputs.values(), strict=True)))
        )

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        attrs = self.build_attrs(self.attrs, attrs)
        locked = bool(attrs.get("disabled"))
        spare: list[Typed] = [{}] * (0 if locked else SPARE_ROWS)
        rows = [
            [
                (
                    key,
                    one.label,
                    one.widget.render(f"{name}-{key}", row.get(key), {"disabled": locked}),
                )
                for key, one in self.columns.items()
            ]
            for row in [*(value or ()), *spare]
        ]
        context = {"name": name, "rows": rows, "locked": locked, "id": attrs.get("id")}
        context["shown_if"] = attrs.get("data-shown-if")
        return mark_safe(render_to_string("admin/desk/_rows.html", context))


class RowsField(forms.Field):
    """Cleans to a setting of the event file. `pack` makes that from rows with no empty cells."""

    def __init__(
        self,
        setting: str,
        columns: Columns,
        rows: Sequence[Row],
        pack: Callable[[list[Row]], Any] = list,
        **options: Any,
    ) -> None:
        self.setting, self.columns, self.pack = setting, columns, pack
        shown = [
            {
                key: "" if row.get(key) is None else str(column.prepare_value(row[key]))
                for key, column in columns.items()
            }
            for row in rows
        ]
        super().__init__(widget=RowsWidget(columns), initial=shown, required=False, **options)

    def clean(self, value: Sequence[Typed]) -> Any:
        rows = [self._row(number, typed) for number, typed in enumerate(value, start=1)]
        try:
            return files.read_field(self.setting, self.pack(rows))
        except files.BadFileError as error:
            raise forms.ValidationError(error.problems[0][1]) from None

    def _row(self, number: int, typed: Typed) -> Row:
        row = {}
        for key, column in self.columns.items():
            try:
                if (cell := column.clean(typed[key])) not in (None, ""):
                    row[key] = cell
            except forms.ValidationError as error:
                raise self._refusal(number, key, error.messages[0]) from None
        try:
            files.read_field(self.setting, self.pack([row]))
        except files.BadFileError as error:
            place, why = error.problems[0]
            raise self._refusal(number, place.rpartition(".")[2], why) from None
        return row

    def _refusal(self, number: int, key: str, why: str) -> forms.ValidationError:
        column = f", {str(self.columns[key].label).lower()}" if key in self.columns else ""
        return forms.ValidationError(f"Row {number}{column}: {why}")
