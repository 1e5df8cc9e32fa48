"""The Money page, and its spreadsheet."""

from django.core.paginator import Paginator
from django.http import HttpResponse

from core.spreadsheets import csv_response
from tournaments.desk.pages import StaffRequest, show
from tournaments.models import Event
from tournaments.money import report, takings

PER_PAGE = 50
_HEADLINES = (
    "Taken",
    "Prizes paid",
    "Cash in the till",
    "Taken by card",
    "Still to pay out",
    "Still to collect",
)


def money(request: StaffRequest, event: Event) -> HttpResponse:
    page = Paginator(report.transactions(event).order_by("-pk"), PER_PAGE).get_page(
        request.GET.get("page")
    )
    rows = [report.row(transaction) for transaction in page]
    totals, statements = report.totals(event), []
    if not report.is_plain(event):
        totals = {name: totals[name] for name in _HEADLINES if name in totals}
        statements = report.statements(event)
    used = {heading for row in rows for heading, amount in row.columns if amount}
    used.update(report.HEADINGS[: report.ALWAYS_SHOWN + (event.fee_to == Event.FeeTo.CHARITY)])
    return show(
        request,
        event,
        "report",
        "Money",
        totals=totals,
        statements=statements,
        page=page,
        rows=rows,
        headings=[one for one in report.HEADINGS if one in used],
        takings=takings.tables(event),
        count=event.till_counts.select_related("by").first(),
    )


def money_csv(request: StaffRequest, event: Event) -> HttpResponse:
    return csv_response(f"{event.slug}-money.csv", report.csv_rows(event))
