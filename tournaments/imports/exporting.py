"""The list of entrants as a spreadsheet that imports again."""

import io
from collections.abc import Iterator, Sequence

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from accounts.models import User
from tournaments.events import terms
from tournaments.models import Attempt, Event
from tournaments.staff import log
from wallet.money import as_decimal

_WIDTHS = {
    "Name": 30,
    "Email": 36,
    "Date of birth": 14,
    "Checked in": 12,
    "Place": 8,
    "Prize": 12,
    "Paid in cash": 13,
    "Legal name": 30,
    "Member number": 16,
    "Phone": 18,
    "Tender": 16,
}


def _rows(event: Event) -> Iterator[Sequence[object]]:
    entries = terms.entered(event).select_related("user", "entrant").order_by("position")
    first_attempts = Attempt.objects.filter(entry__event=event, number=1)
    tenders = dict(first_attempts.values_list("entry", "tender")) if event.cost else {}
    for entry in entries.iterator():
        user, tender = entry.user, tenders.get(entry.pk)
        yield (
            user.name,
            user.email,
            # A player gave theirs to the site, not to the desk.
            user.born if user.kind == User.Kind.WALK_IN else None,
            "yes" if entry.checked_in else "no",
            entry.final_place,
            as_decimal(entry.prize) if entry.prize else None,
            "yes" if entry.cash_payout_id else None,
            user.desk_name,
            user.member_number or None,
            user.phone or None,
            str(Attempt.Tender(tender).label) if tender else None,
        )


def as_rows(event: Event, by: User) -> list[Sequence[object]]:
    """For a CSV file. Each export is logged, since it holds addresses."""
    log.record(event, by, "Exported entrants", detail="As CSV.")
    return [list(_WIDTHS), *_rows(event)]


def as_xlsx(event: Event, by: User) -> bytes:
    log.record(event, by, "Exported entrants", detail="As xlsx.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Entrants")
    sheet.freeze_panes = "A2"
    for number, width in enumerate(_WIDTHS.values(), start=1):
        sheet.column_dimensions[get_column_letter(number)].width = width

    def text(value: str, *, bold: bool = False) -> Cell:
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # openpyxl takes a leading = for a formula.
        if bold:
            cell.font = Font(bold=True)
        elif not value[0].isalnum():
            cell.quotePrefix = True  # Still text after somebody edits it.
        return cell

    sheet.append([text(title, bold=True) for title in _WIDTHS])
    for row in _rows(event):
        sheet.append([text(value) if isinstance(value, str) else value for value in row])
    book.save(content := io.BytesIO())
    return content.getvalue()
