"""The Players page, and the pages that it leads to."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import content_disposition_header

from accounts import finding
from core.errors import NotAllowedError
from core.spreadsheets import csv_response
from tournaments.desk.front import looking_up
from tournaments.desk.front.forms import RemovalForm
from tournaments.desk.pages import StaffRequest, show
from tournaments.entries import registering, reservations, roster, selling
from tournaments.imports import exporting, importing
from tournaments.models import Event
from tournaments.money import owing
from wallet.money import format_money

PAGE_SIZE = 50
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def _number(data: QueryDict, name: str) -> int:
    value = data.get(name, "")
    if not (value.isdecimal() and len(value) < 18):
        raise Http404(f"No {name} was named.")
    return int(value)


def players(request: StaffRequest, event: Event) -> HttpResponse:
    if request.method == "POST":
        try:
            anchor = _act(request, event)
        except NotAllowedError as error:
            anchor = ""
            messages.error(request, str(error))
        return redirect(request.get_full_path() + anchor)
    group = request.GET.get("show", "")
    group = group if group in roster.groups(event) else "entered"
    words, counts = finding.clean_words(request.GET.get("q", "")), roster.counts(event)
    found = roster.search(event, group, words)
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    groups = [
        (name, roster.GROUPS[name][0], counts[name])
        for name in counts
        if name in ("entered", group)
        or (counts[name] and (event.dealing.has_desk or name != "absent"))
    ]
    return show(
        request,
        event,
        "front/players",
        f"Players in {event.name}",
        page=page,
        rows=roster.rows(event, list(page)),
        words=words,
        group=group,
        groups=groups,
        counts=counts,
        checked_in=counts["entered"] - counts["absent"],
        desk_is_open=registering.desk_is_open(event),
        checks_in=registering.checks_in(event),
        may_import=not importing.closed_because(event),
        **(looking_up.returning(event, words) if words else {}),
    )


def _act(request: StaffRequest, event: Event) -> str:
    """Do what the button says. Gives the place on the page to come back to."""
    data, by = request.POST, request.user
    match action := data.get("action"):
        case "check_in" | "undo_check_in":
            entry_id = _number(data, "entry")
            registering.set_checked_in(event.pk, entry_id, action == "check_in", by=by)
            return f"#entry-{entry_id}"
        case "check_in_all":
            registering.set_all_checked_in(event.pk, True, by=by)
            who = " who has paid" * reservations.of_event(event).exists()
            messages.success(request, f"Everybody{who} is checked in.")
        case "undo_all":
            registering.set_all_checked_in(event.pk, False, by=by)
            messages.success(request, "Nobody is checked in.")
        case _:
            raise NotAllowedError("Nothing was done. Use one of the page's buttons.")
    return ""


def back_to_players(request: StaffRequest, event: Event, error: object = "") -> HttpResponse:
    if error:
        messages.error(request, str(error))
    return redirect("admin:desk_players", event.pk)


def remove(request: StaffRequest, event: Event) -> HttpResponse:
    if "entry" not in request.GET:
        return back_to_players(request, event, "Choose the player to remove.")
    form, entry_id = RemovalForm(request.POST or None), _number(request.GET, "entry")
    try:
        if form.is_valid():
            reason, token = form.cleaned_data["reason"], form.cleaned_data["token"]
            handed = form.cleaned_data["handed_back"] or 0
            registering.remove(
                event.pk, entry_id, reason, by=request.user, token=token, handed_back=handed
            )
            return _refunded(request, event, entry_id, "The entry is removed")
        registering.check_desk_is_open(event)
        entry = roster.entered(event, entry_id)
    except NotAllowedError as error:
        return back_to_players(request, event, error)
    context = {"form": form, "entry": entry, "refund": owing.paid(entry)}
    return show(request, event, "front/remove", "Remove an entry", **context)


def take_back(request: StaffRequest, event: Event) -> HttpResponse:
    """A re-buy that was sold by mistake."""
    if "entry" not in request.GET:
        return back_to_players(request, event, "Choose the player whose re-buy it is.")
    form = RemovalForm(request.POST or None)
    entry_id, attempt = _number(request.GET, "entry"), _number(request.GET, "attempt")
    try:
        if form.is_valid():
            sent = form.cleaned_data
            selling.take_back_rebuy(
                *(event.pk, entry_id, attempt, sent["reason"]),
                by=request.user,
                token=sent["token"],
                handed_back=sent["handed_back"] or 0,
            )
            return _refunded(request, event, entry_id, "The re-buy is taken back")
        entry = selling.waiting_rebuy(event, entry_id, attempt)
    except NotAllowedError as error:
        return back_to_players(request, event, error)
    context = {"form": form, "entry": entry, "refund": owing.paid(entry, attempt)}
    return show(request, event, "front/remove", "Take back a re-buy", attempt=attempt, **context)


def _refunded(request: StaffRequest, event: Event, entry_id: int, deed: str) -> HttpResponse:
    owed = owing.booked_for(event.entries.get(pk=entry_id)).cash
    ending = f". The desk owes {format_money(owed)}" if owed > 0 else " and refunded"
    messages.success(request, f"{deed}{ending}.")
    return back_to_players(request, event)


def export(request: StaffRequest, event: Event) -> HttpResponse:
    if request.GET.get("format") != "xlsx":
        return csv_response(f"{event.slug}-entrants.csv", exporting.as_rows(event, request.user))
    disposition = content_disposition_header(True, f"{event.slug}-entrants.xlsx") or ""
    content = exporting.as_xlsx(event, request.user)
    return HttpResponse(content, XLSX_TYPE, headers={"Content-Disposition": disposition})
