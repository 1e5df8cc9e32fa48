"""Importing in admin: upload, choose the order of dates if need be, preview, confirm."""

from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.core import signing
from django.http import HttpResponse

from blackjack.wording import counted
from core import clock, throttle
from core.errors import AlreadyDoneError, NotAllowedError
from tournaments.desk.front.forms import ListingForm, UploadForm
from tournaments.desk.front.player_pages import back_to_players
from tournaments.desk.pages import StaffRequest, show
from tournaments.imports import importing
from tournaments.imports.reading import cells, dates, listing, people
from tournaments.imports.reading.listing import ListedRow, Listing
from tournaments.imports.reading.problems import BadListError, Problem
from tournaments.models import Event

SHOWN_ROWS = 500
SHOWN_PROBLEMS = 100
UPLOADS_A_MINUTE = 30


def import_entrants(request: StaffRequest, event: Event) -> HttpResponse:
    if request.method != "POST":
        if reason := importing.closed_because(event):
            return back_to_players(request, event, reason)
        return _upload_page(request, event, UploadForm())
    try:
        return _go_on(request, event) if "listing" in request.POST else _upload(request, event)
    except BadListError as error:
        return _upload_page(request, event, UploadForm(), error.problems)
    except NotAllowedError as error:
        return back_to_players(request, event, error)


def _upload_page(
    request: StaffRequest, event: Event, form: UploadForm, problems: list[Problem] | None = None
) -> HttpResponse:
    problems = problems or []
    return show(
        request,
        event,
        "front/import",
        "Import entrants",
        form=form,
        problems=problems[:SHOWN_PROBLEMS],
        more_problems=len(problems[SHOWN_PROBLEMS:]),
        max_megabytes=cells.MAX_BYTES // 2**20,
        max_people=importing.MAX_ADDED_IN_ADMIN,
    )


def _upload(request: StaffRequest, event: Event) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES)
    if not throttle.allow(f"import:{request.user.pk}", times=UPLOADS_A_MINUTE, seconds=60):
        raise BadListError(Problem("That is too many uploads. Try again in a minute."))
    if not form.is_valid():
        return _upload_page(request, event, form)
    return _preview(
        request, event, listing.read(form.cleaned_data["file"].read(cells.MAX_BYTES + 1))
    )


def _salt(event: Event) -> str:
    return f"desk.import.{event.pk}"


def _go_on(request: StaffRequest, event: Event) -> HttpResponse:
    form, lost = ListingForm(request.POST), Problem("The list got lost. Upload the file again.")
    if not form.is_valid():
        raise BadListError(lost)
    sent = form.cleaned_data
    try:
        lines, labels, notes = signing.loads(sent["listing"], salt=_salt(event))
    except signing.BadSignature:
        raise BadListError(lost) from None
    read, order = Listing([ListedRow(*line) for line in lines], labels, notes), sent["date_order"]
    if "confirm" not in request.POST:
        return _preview(request, event, read, order)
    try:
        importing.enter_all(
            event.pk,
            people.understand(read, clock.now().date(), order),
            labels,
            by=request.user,
            token=sent["token"],
            agreed=(sent["added"], sent["cash"]),
        )
    except people.AmbiguousDatesError:
        return _preview(request, event, read)
    except AlreadyDoneError as error:
        return back_to_players(request, event, error)
    except NotAllowedError as error:
        event.refresh_from_db()
        return _preview(request, event, read, order, warning=str(error))
    messages.success(request, f"Imported {counted(sent['added'], 'entrant')}.")
    return back_to_players(request, event)


def _preview(
    request: StaffRequest, event: Event, read: Listing, order: str = "", warning: str = ""
) -> HttpResponse:
    context: dict[str, Any] = {
        "listing": signing.dumps(read, salt=_salt(event), compress=True),
        "token": uuid4(),
    }
    try:
        listed = people.understand(read, clock.now().date(), order)
    except people.AmbiguousDatesError as doubt:
        choices = [(name, dates.ORDERS[name], day) for name, day in doubt.readings.items()]
        context |= {"line": doubt.line, "choices": choices}
        return show(request, event, "front/date_order", "Import entrants", **context)
    preview = importing.preview(event, listed, read.labels, request.user)
    context |= {
        "preview": preview,
        "shown": preview.candidates[:SHOWN_ROWS],
        "notes": read.notes,
        "date_order": order,
        "warning": warning,
    }
    return show(request, event, "front/preview", "Check the import", **context)
