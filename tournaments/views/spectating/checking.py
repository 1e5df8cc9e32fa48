"""Proofs to download, and the pages on which a visitor's own browser checks them."""

from collections.abc import Callable
from typing import Any

import orjson
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from blackjack.randomness import commitment
from bracket.models import Lot, Session
from bracket.rounds import proofs
from core.errors import NotAllowedError
from core.serving.sharing import rendering_of, shared_page
from tables.access import visible_table
from tables.models import Table
from tables.proofs import table_proof
from tournaments.events import structure
from tournaments.events.access import visible_event
from tournaments.models import Event
from tournaments.views import live
from tournaments.views.spectating import downloads
from tournaments.views.spectating.views import find_draw

SESSIONS_A_PAGE = 50


@require_safe
def any_file(request: HttpRequest) -> HttpResponse:
    return render(request, "spectating/check_file.html")


@shared_page
@require_safe
def table_check(request: HttpRequest, code: str) -> HttpResponse:
    table = visible_table(request, code)
    rendering_of(request).begin(table.page, "")
    finished = table.status == Table.Status.FINISHED
    context = {
        "subject": table.title,
        "commitment": table.commitment,
        "proof_url": reverse("spectating:table_proof", args=[code]) if finished else "",
        "back_url": table.get_absolute_url(),
        "back": "Back to the table",
        "live": table.page,
        "wait": "The seed stays secret until this table has finished."
        if table.is_open
        else "This table was stopped without a result, so it has no proof.",
    }
    return render(request, "spectating/check.html", context)


@shared_page
@require_safe
def draw_check(request: HttpRequest, slug: str, draw_id: int) -> HttpResponse:
    event = visible_event(request, slug)
    live.show(request, event)
    draw = find_draw(event, draw_id)
    called_off = draw.held_at is None and (draw.void_reason or event.has_ended)
    url = reverse("spectating:draw_proof", args=[slug, draw_id])
    context = {
        "subject": f"{event.name}: Second Chance draw for the {draw.round.title} round",
        "commitment": draw.commitment,
        "proof_url": url if proofs.draw_is_over(draw) else "",
        "back_url": reverse("spectating:draw", args=[slug, draw_id]),
        "back": "Back to the draw",
        "live": event.page,
        "beforehand": draw.held_at is None,
        "changes_at": proofs.next_ticket_at(draw),
        "wait": "This draw was never held, so it has no proof."
        if called_off
        else "The seed stays secret until the last ticket has come up.",
    }
    return render(request, "spectating/check.html", context)


@shared_page
@require_safe
def seating_check(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    event = visible_event(request, slug)
    live.show(request, event)
    rounds = event.bracket.rounds.all()
    # The first round's seed is the bracket's own, and is there before any plan is.
    round_ = rounds.first() if number == 1 else get_object_or_404(rounds, number=number)
    sessions = _sessions(event, number)
    context = _from_the_bracket(event, proofs.seating_title(round_))
    if round_:
        several = round_.has_sessions or sessions.filter(playoff__gt=0).exists()
    else:
        several = structure.is_sold(event) and sessions.exists()
    if several:
        pages = Paginator(proofs.with_players(sessions), SESSIONS_A_PAGE)
        listed = {"sessions": pages.get_page(request.GET.get("page")), "number": number}
        return render(request, "spectating/check_sessions.html", context | listed | {"slug": slug})
    seated = round_ is not None and round_.is_seated
    context |= {
        "commitment": (sessions[0] if round_ else event.bracket).commitment,
        "proof_url": reverse("spectating:seating_proof", args=[slug, number]) if seated else "",
        "beforehand": not seated,
        "wait": "This round was never seated, so it has no proof."
        if event.has_ended
        else "The seed stays secret until this round is seated.",
    }
    return render(request, "spectating/check.html", context)


@shared_page
@require_safe
def session_check(request: HttpRequest, slug: str, number: int, session: int) -> HttpResponse:
    event = visible_event(request, slug)
    live.show(request, event)
    found = get_object_or_404(_sessions(event, number), number=session)
    url = reverse("spectating:session_proof", args=[slug, number, session])
    context = _from_the_bracket(event, proofs.seating_title(found.round, found)) | {
        "commitment": found.commitment,
        "proof_url": url if proofs.has_proof(found) else "",
        "beforehand": not found.is_seated,
        "wait": "Nobody was seated in this session, so it has no proof."
        if event.has_ended or found.is_seated
        else "The seed stays secret until this session is seated.",
    }
    return render(request, "spectating/check.html", context)


@shared_page
@require_safe
def lot_check(request: HttpRequest, slug: str, lot_id: int) -> HttpResponse:
    event = visible_event(request, slug)
    live.show(request, event)
    lot = get_object_or_404(_lots(event).defer("rows"), pk=lot_id)
    url = reverse("spectating:lot_proof", args=[slug, lot_id])
    context = _from_the_bracket(event, lot.title) | {
        "commitment": commitment(bytes.fromhex(lot.seed)),
        "proof_url": url if proofs.lot_is_revealed(lot) else "",
        "wait": "The seed stays secret until this round is seated.",
    }
    return render(request, "spectating/check.html", context)


def _sessions(event: Event, number: int) -> QuerySet[Session]:
    """The first round's are on sale before there is a round."""
    of_round = Q(round__number=number) | Q(round=None) if number == 1 else Q(round__number=number)
    return Session.objects.filter(of_round, bracket=event.bracket_id).order_by("number")


def _lots(event: Event) -> QuerySet[Lot]:
    return Lot.objects.filter(round__bracket=event.bracket_id)


def _from_the_bracket(event: Event, subject: str) -> dict[str, Any]:
    return {
        "subject": f"{event.name}: {subject}",
        "back_url": reverse("spectating:bracket", args=[event.slug]),
        "back": "Back to the bracket",
        "live": event.page,
    }


@require_safe
@downloads.limited
def table_download(request: HttpRequest, code: str) -> HttpResponse:
    table = visible_table(request, code)
    return as_download(f"table-{code}", lambda: table_proof(table))


@require_safe
@downloads.limited
def draw_download(request: HttpRequest, slug: str, draw_id: int) -> HttpResponse:
    draw = find_draw(visible_event(request, slug), draw_id)
    return as_download(f"{slug}-draw-{draw_id}", lambda: proofs.draw_proof(draw))


@require_safe
@downloads.limited
def seating_download(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    round_ = get_object_or_404(visible_event(request, slug).bracket.rounds, number=number)
    return as_download(
        f"{slug}-seating-{number}", lambda: proofs.seating_proof(proofs.first_session(round_))
    )


@require_safe
@downloads.limited
def session_download(request: HttpRequest, slug: str, number: int, session: int) -> HttpResponse:
    found = get_object_or_404(_sessions(visible_event(request, slug), number), number=session)
    return as_download(f"{slug}-seating-{number}-{session}", lambda: proofs.seating_proof(found))


@require_safe
@downloads.limited
def lot_download(request: HttpRequest, slug: str, lot_id: int) -> HttpResponse:
    lot = get_object_or_404(_lots(visible_event(request, slug)), pk=lot_id)
    return as_download(f"{slug}-lot-{lot_id}", lambda: proofs.lot_proof(lot))


def as_download(name: str, prove: Callable[[], dict[str, Any]]) -> HttpResponse:
    try:
        content = orjson.dumps(prove(), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    except NotAllowedError as refusal:
        return JsonResponse({"detail": str(refusal)}, status=409)
    disposition = content_disposition_header(True, f"{name}-proof.json") or ""
    return HttpResponse(content, "application/json", headers={"Content-Disposition": disposition})
