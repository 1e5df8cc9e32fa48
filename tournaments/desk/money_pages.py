"""The Money page, and its spreadsheet."""

from django.core.paginator import Paginator
from django.http import HttpResponse

from core.spreadsheets import csv_response
from tournaments.desk.pages import StaffRequest, show
from tournaments.models import Event
from tournaments.money import report

PER_PAGE = 50


def money(request: StaffRequest, event: Event) -> HttpResponse:
    page = Paginator(report.transactions(event).order_by("-pk"), PER_PAGE).get_page(
        request.GET.get("page")
    )
    rows = [report.row(transaction) for transaction in page]
    return show(
        request,
        event,
        "report",
        "Money",
        totals=report.totals(event),
        page=page,
        rows=rows,
        headings=report.HEADINGS,
    )


def money_csv(request: StaffRequest, event: Event) -> HttpResponse:
    return csv_response(f"{event.slug}-money.csv", report.csv_rows(event))
