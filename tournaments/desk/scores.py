"""The scorekeeper's pages."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from blackjack.chips import as_number
from bracket.in_person import sheets
from bracket.models import Match
from bracket.rounds import results
from core.errors import NotAllowedError
from tournaments.desk.pages import StaffRequest, show
from tournaments.desk.score_form import ScoreForm
from tournaments.models import Event
from tournaments.running import scorekeeping
from tournaments.running.previews import fingerprint
from tournaments.staff import roles

TABLES_PER_PAGE = 60


def _matches(event: Event) -> QuerySet[Match]:
    matches = Match.objects.filter(round__bracket=event.bracket).select_related("round")
    return matches if event.dealing.uses_score_sheets else matches.none()


def scores(request: StaffRequest, event: Event) -> HttpResponse:
    matches = (
        _matches(event)
        .prefetch_related("berths__entrant__user")
        .order_by("-round__number", "number")
    )
    page = Paginator(matches, TABLES_PER_PAGE).get_page(request.GET.get("page"))
    return show(request, event, "scores", "Scores", page=page)


def score(request: StaffRequest, event: Event, match_id: int) -> HttpResponse:
    match = get_object_or_404(_matches(event), pk=match_id)
    form = ScoreForm(match, request.POST or None)
    context: dict[str, Any] = {"match": match, "form": form}
    if form.is_valid():
        try:
            if _submit(request, event, match, form, context):
                return redirect("admin:desk_scores", event.pk)
        except sheets.TieError as error:
            names = {berth.seat: berth.entrant.user.name for berth in form.berths}
            context["ties"] = [(tie, [names[seat] for seat in tie.seats]) for tie in error.ties]
            context["tied"] = {seat for tie in error.ties for seat in tie.seats}
        except sheets.OvertakenError as error:
            match.refresh_from_db()
            hand = form.cleaned_data["after_hand"] if request.POST.get("step") == "count" else None
            if sheets.already_has(match, form.lines(), hand):  # As after a double tap.
                messages.success(request, f"These figures for {match} are posted.")
                return redirect("admin:desk_scores", event.pk)
            # Their figures stay in the form. Sending it again is then a choice to replace these.
            typed = request.POST.copy()
            typed["version"] = str(match.version)
            context |= {"form": ScoreForm(match, typed), "overtaken": error}
        except NotAllowedError as error:
            form.add_error(None, str(error))
    context["stored"] = sorted(results.berths_of(match), key=lambda berth: berth.place or 0)
    return show(request, event, "score", str(match), **context)


def _submit(
    request: StaffRequest, event: Event, match: Match, form: ScoreForm, context: dict[str, Any]
) -> bool:
    """False while there is still something to confirm, which is then added to `context`."""
    version, lines, step = form.cleaned_data["version"], form.lines(), request.POST.get("step")
    if step in ("preview", "correct"):
        return _correct(request, event, match, form, context)
    if step == "count":
        if (hand := form.cleaned_data["after_hand"]) is None:
            raise NotAllowedError("Say after which hand you counted.")
        scorekeeping.enter(event.pk, match.pk, version, lines, request.user, after_hand=hand)
        messages.success(request, f"The count of {match} is posted.")
        return True
    places, ties = sheets.placing(match, lines)
    if ties:
        raise sheets.TieError(ties)
    seen = fingerprint(map(repr, lines))
    if step != "save" or request.POST.get("seen") != seen:
        ranked = sorted(
            (
                (places[line.seat], berth, as_number(line.half_chips))
                for line, berth in zip(lines, form.berths, strict=True)
            ),
            key=lambda row: row[0],
        )
        context |= {"ranked": ranked, "seen": seen}
        return False
    scorekeeping.enter(event.pk, match.pk, version, lines, request.user)
    messages.success(request, f"The result of {match} is posted.")
    return True


def _correct(
    request: StaffRequest, event: Event, match: Match, form: ScoreForm, context: dict[str, Any]
) -> bool:
    if not request.user.has_perm(roles.DIRECT):
        raise PermissionDenied("Only a director can correct a result.")
    sheet = (match.pk, form.cleaned_data["version"], form.lines(), request.user)
    correction = scorekeeping.preview_correction(event, *sheet)
    seen, reason = fingerprint(correction.effect), request.POST.get("reason", "").strip()
    context |= {"correction": correction, "seen": seen, "reason": reason}
    if request.POST["step"] != "correct" or request.POST.get("seen") != seen:
        return False
    if correction.reopens and "reopen" not in request.POST:
        raise NotAllowedError("Later play depends on this result. Tick the box to reopen it.")
    scorekeeping.correct(event.pk, *sheet, reason=reason, agreed=correction)
    messages.success(request, f"The result of {match} is corrected.")
    return True
