"""The scorekeeper's pages."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Case, Prefetch, QuerySet, When
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from blackjack.chips import as_number
from blackjack.rules import MAX_SEATS
from bracket.in_person import scoring, sheets
from bracket.models import Berth, Match, Session
from bracket.rounds import results
from core.errors import NotAllowedError
from tournaments.desk.pages import StaffRequest, show
from tournaments.desk.score_form import BrokeForm, ScoreForm
from tournaments.entries import reentering
from tournaments.models import Event
from tournaments.running import scorekeeping
from tournaments.running.previews import fingerprint
from tournaments.staff import roles

TABLES_PER_PAGE = 60


def _matches(event: Event) -> QuerySet[Match]:
    matches = Match.objects.filter(round__bracket=event.bracket).select_related(
        "round__bracket", "session"
    )
    return matches if event.dealing.uses_score_sheets else matches.none()


def scores(request: StaffRequest, event: Event) -> HttpResponse:
    turn = Case(
        When(finished=True, then=2), When(session__status=Session.Status.STARTED, then=0), default=1
    )
    by_seat = Berth.objects.select_related("entrant__user").order_by("seat", "entrant__number")
    matches = (
        _matches(event)
        .prefetch_related(Prefetch("berths", by_seat))
        .order_by("-round__number", turn, "number")
    )
    page = Paginator(matches, TABLES_PER_PAGE).get_page(request.GET.get("page"))
    verdicts = event.judge().of_berths(Berth.objects.filter(match__in=[one.pk for one in page]))
    byes = {one.pk for one in page if sheets.is_bye(one, list(one.berths.all()))}
    return show(request, event, "scores", "Scores", page=page, verdicts=verdicts, byes=byes)


def score(request: StaffRequest, event: Event, match_id: int) -> HttpResponse:
    match = _matches(event).filter(pk=match_id).first()
    if match is None:
        return _table_is_gone(request, event)
    is_on_sale = event.reentry and event.on_sale and not match.finished
    broke = BrokeForm(request.POST if "broke" in request.POST else None)
    if broke.is_bound and _mark_broke(request, event, match, broke):
        return redirect("admin:desk_score", event.pk, match.pk)
    form = ScoreForm(match, None if broke.is_bound else request.POST or None)
    context: dict[str, Any] = {"match": match, "form": form}
    context["broke"] = broke if is_on_sale or broke.is_bound else None
    try:
        if form.is_bound and _submit(request, event, match, form, context):
            return redirect("admin:desk_scores", event.pk)
    except sheets.TieError as error:
        names = {berth.seat: berth.entrant.user.name for berth in form.berths}
        context["ties"] = [(tie, [names[seat] for seat in tie.seats]) for tie in error.ties]
        context["tied"] = {seat for tie in error.ties for seat in tie.seats}
    except sheets.OvertakenError as error:
        match.refresh_from_db()
        if form.is_valid() and sheets.already_has(match, form.lines(), _counted_hand(form)):
            messages.success(request, f"These figures for {match} are posted.")  # A double tap.
            return redirect("admin:desk_scores", event.pk)
        # Their figures stay in the form. Sending it again is then a choice to replace these.
        typed = request.POST.copy()
        typed["version"] = str(match.version)
        context |= {"form": ScoreForm(match, typed), "overtaken": error}
    except NotAllowedError as error:
        form.add_error(None, str(error))
    context["stored"] = sorted(results.berths_of(match), key=lambda berth: berth.place or 0)
    context["verdicts"] = event.judge().of_berths(match.berths.all())
    return show(request, event, "score", str(match), **context)


def _mark_broke(request: StaffRequest, event: Event, match: Match, form: BrokeForm) -> bool:
    if not form.is_valid():
        return False
    berth_id, hand = form.cleaned_data["broke"], form.cleaned_data["hand"]
    try:
        berth = scorekeeping.mark_broke(event.pk, match.pk, berth_id, hand, request.user)
    except NotAllowedError as error:
        form.add_error(None, str(error))
        return False
    objection = reentering.objection(event, berth.entrant.entry)
    messages.success(request, f"{berth.entrant.user} is out. {objection or 'They can buy again.'}")
    return True


def _table_is_gone(request: StaffRequest, event: Event) -> HttpResponse:
    """A correction can wipe a round while one of its sheets is being filled in."""
    typed = [
        f"seat {seat}: {stack[:20]}"
        for seat in range(1, MAX_SEATS + 1)
        if (stack := request.POST.get(f"chips_{seat}"))
    ]
    if not (typed and event.dealing.uses_score_sheets):
        raise Http404("There is no such table.")
    messages.error(
        request,
        "That table is no longer part of this event, so nothing was saved. "
        f"Show the director your figures: {'; '.join(typed)}.",
    )
    return redirect("admin:desk_scores", event.pk)


def _counted_hand(form: ScoreForm) -> int | None:
    """None for final stacks."""
    return form.cleaned_data["after_hand"] if form.data.get("step") == "count" else None


def _submit(
    request: StaffRequest, event: Event, match: Match, form: ScoreForm, context: dict[str, Any]
) -> bool:
    """False while there is still something to confirm, which is then added to `context`."""
    valid, step = form.is_valid(), request.POST.get("step")
    correcting = step in ("preview", "correct")
    if correcting and not request.user.has_perm(roles.DIRECT):
        raise PermissionDenied("Only a director can correct a result.")
    # Before anything else, so that nobody mends or confirms a sheet that is out of date.
    version = form.cleaned_data.get("version", -1)
    sheets.check_not_overtaken(match, version, correcting=correcting)
    if not valid:
        return False
    if correcting:
        return _correct(request, event, match, form, context)
    lines, hand = form.lines(), _counted_hand(form)
    if step == "count" and hand is None:
        raise NotAllowedError("Say after which hand you counted.")
    if doubts := sheets.impossible_stacks(match, lines, hand):
        # The tick is for just these figures, so a second slip is asked about too.
        ticked = request.POST.get("recounted") == fingerprint(doubts)
        context["doubts"] = {"lines": doubts, "seen": fingerprint(doubts), "ticked": ticked}
        if not ticked:
            return False
    sheet = (event.pk, match.pk, version, lines, request.user)
    enter = partial(scorekeeping.enter, *sheet, despite_impossible_stacks=bool(doubts))
    if step == "count":
        enter(after_hand=hand)
        messages.success(request, f"The count of {match} is posted.")
        return True
    places, ties = sheets.placing(match, lines)
    if ties:
        raise sheets.TieError(ties)
    seen = fingerprint(map(repr, lines))
    if step != "save" or request.POST.get("seen") != seen:
        rules = match.table_rules
        marked = scoring.with_result_marked(lines, rules, match.cuts)
        ranked = sorted(
            (
                (
                    places[line.seat],
                    berth,
                    as_number(line.half_chips),
                    line.out and event.judge().way_out(line.out).label,
                )
                for line, berth in zip(marked, form.berths, strict=True)
            ),
            key=lambda row: row[0],
        )
        context |= {"ranked": ranked, "seen": seen}
        return False
    enter()
    messages.success(request, f"The result of {match} is posted.")
    return True


def _correct(
    request: StaffRequest, event: Event, match: Match, form: ScoreForm, context: dict[str, Any]
) -> bool:
    sheet = (match.pk, form.cleaned_data["version"], form.lines(), request.user)
    correction = scorekeeping.preview_correction(event, *sheet)
    seen, reason = fingerprint(correction.effect), request.POST.get("reason", "").strip()
    context |= {"correction": correction, "seen": seen, "reason": reason}
    context["questions"] = [(one, request.POST.get(one.name)) for one in correction.questions]
    if request.POST["step"] != "correct" or request.POST.get("seen") != seen:
        return False
    if correction.reopens and "reopen" not in request.POST:
        raise NotAllowedError("Later play depends on this result. Tick the box to reopen it.")
    scorekeeping.correct(event.pk, *sheet, reason=reason, agreed=correction, answers=request.POST)
    messages.success(request, f"The result of {match} is corrected.")
    return True
