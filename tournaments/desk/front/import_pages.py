"""Importing in admin: upload, check the preview and put its reading right, confirm."""

from uuid import UUID, uuid4

from django.contrib import messages
from django.http import HttpResponse

from blackjack.wording import counted
from core import clock, throttle
from core.errors import AlreadyDoneError, NotAllowedError
from tournaments.desk.front import import_forms, import_rows
from tournaments.desk.front.import_forms import PreviewForm, UploadForm
from tournaments.desk.front.player_pages import back_to_players
from tournaments.desk.pages import StaffRequest, show
from tournaments.imports import importing
from tournaments.imports.reading import cells, dates, headers, understanding
from tournaments.imports.reading.columns import Meaning
from tournaments.imports.reading.listing import Choices
from tournaments.imports.reading.problems import BadListError, Problem
from tournaments.models import Event

UPLOADS_A_MINUTE = 30
PREVIEWS_A_MINUTE = 120


def import_entrants(request: StaffRequest, event: Event) -> HttpResponse:
    if request.method != "POST":
        if reason := importing.closed_because(event):
            return back_to_players(request, event, reason)
        return _upload_page(request, event, UploadForm())
    try:
        return _go_on(request, event) if "listing" in request.POST else _upload(request, event)
    except BadListError as error:
        return _upload_page(request, event, UploadForm(), str(error))
    except NotAllowedError as error:
        return back_to_players(request, event, error)


def _upload_page(
    request: StaffRequest, event: Event, form: UploadForm, problem: str = ""
) -> HttpResponse:
    return show(
        request,
        event,
        "front/import",
        "Import entrants",
        form=form,
        problem=problem,
        max_megabytes=cells.MAX_BYTES // 2**20,
        max_people=importing.MAX_ADDED_IN_ADMIN,
    )


def _upload(request: StaffRequest, event: Event) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES)
    if not throttle.allow(f"import:{request.user.pk}", times=UPLOADS_A_MINUTE, seconds=60):
        raise BadListError(Problem("That is too many uploads. Try again in a minute."))
    if not form.is_valid():
        return _upload_page(request, event, form)
    grid = cells.read(form.cleaned_data["file"].read(cells.MAX_BYTES + 1))
    return _Step(request, event, grid, import_forms.packed(event, grid), Choices(), "").page()


def _go_on(request: StaffRequest, event: Event) -> HttpResponse:
    if not (form := PreviewForm(request.POST)).is_valid():
        raise BadListError(import_forms.LOST)
    if not throttle.allow(f"preview:{request.user.pk}", times=PREVIEWS_A_MINUTE, seconds=60):
        raise BadListError(Problem("That is too many previews. Go back, and try in a minute."))
    sent = form.cleaned_data
    step = _Step(request, event, form.grid(event), sent["listing"], form.choices(), sent["tender"])
    return step.confirm(sent["token"], sent["stamp"]) if "confirm" in request.POST else step.page()


class _Step:
    """The file, as it reads with the choices that have been made so far."""

    def __init__(
        self,
        request: StaffRequest,
        event: Event,
        grid: cells.Grid,
        packed: str,
        choices: Choices,
        tender: str,
    ) -> None:
        self.request, self.event, self.grid, self.packed = request, event, grid, packed
        self.choices, self.tender = choices, tender
        self.reason = request.POST.get("reason", "")
        self.reading = understanding.understand(grid, clock.now().date(), choices)

    def confirm(self, token: UUID, stamp: str) -> HttpResponse:
        request, event, reading = self.request, self.event, self.reading
        if reading.problems or reading.doubt:
            return self.page()
        try:
            done = importing.enter_all(
                event.pk,
                reading.people,
                reading.listing.labels,
                by=request.user,
                tender=self.tender,
                token=token,
                agreed=stamp,
                reason=self.reason,
            )
        except AlreadyDoneError as error:
            return back_to_players(request, event, error)
        except (BadListError, NotAllowedError) as error:
            event.refresh_from_db()
            return self.page(str(error) if isinstance(error, NotAllowedError) else "")
        messages.success(request, f"Imported {counted(done.added, 'entrant')}.")
        return back_to_players(request, event)

    def page(self, warning: str = "") -> HttpResponse:
        reading, listing = self.reading, self.reading.listing
        preview = importing.preview(
            self.event, reading.people, listing.labels, self.request.user, self.tender
        )
        problems, notes = [*reading.problems, *preview.problems], [*reading.notes, *preview.notes]
        rows = {line.row for line in listing.lines}
        doubt = reading.doubt
        used = listing.meaning(*(one for one in Meaning if one != Meaning.UNUSED))
        return show(
            self.request,
            self.event,
            "front/preview",
            "Check the import",
            listing=self.packed,
            token=uuid4(),
            warning=warning,
            reading=reading,
            preview=preview,
            choices=self.choices,
            tender=self.tender,
            reason=self.reason,
            is_ready=not (problems or doubt),
            problems=problems,
            list_problems=[one for one in problems if one.row not in rows],
            bad_rows=len({one.row for one in problems} & rows),
            notes=[one for one in notes if not one.row],
            noted_rows=len({one.row for one in notes} & rows),
            rows=import_rows.shown(reading, preview, self.choices) if reading.has_names else [],
            used=sorted(used, key=lambda one: one.index),
            unused=[one for one in listing.meaning(Meaning.UNUSED) if one.examples],
            meanings=Meaning.choices,
            sheets=self.grid.sheets,
            top_rows=[
                (number, ", ".join(filter(None, texts)))
                for number, texts in listing.sheet.rows[: headers.SEARCHED_ROWS]
            ],
            orders=dates.ORDERS.items(),
            has_dates=bool(listing.meaning(Meaning.BORN)),
            readings=[(o, dates.ORDERS[o], day) for o, day in doubt.readings.items()]
            if doubt
            else [],
            tenders=importing.TENDERS.items(),
        )
