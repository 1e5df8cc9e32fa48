from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from blackjack.cards import RANKS
from core.errors import NotAllowedError
from study.board.fields import spelled
from study.board.forms import BoardForm, fields_of, link_to
from study.jobs import asking, polling
from study.positions import showing, stepping
from study.positions.laying import PositionError, lay
from study.positions.position import Position, Spot
from study.puzzles import stock
from study.seated import is_seated_in_a_tournament

# What the board opens with: a last hand, and the last bet of it.
EXAMPLE = Position("cruise", {}, 20, 1, (Spot(500, 100), Spot(530)))


@require_safe
@never_cache
def board_page(request: HttpRequest) -> HttpResponse:
    if is_seated_in_a_tournament(request):
        return render(request, "study/board_closed.html", status=403)
    form = BoardForm(request.GET) if "format" in request.GET else _form_of(EXAMPLE)
    position = form.position()
    if position is None:
        return render(request, "study/board.html", {"form": form})
    if "set" in request.GET:
        return redirect(link_to(position))
    context: dict[str, Any] = {}
    if "play" in request.GET:
        card = request.GET.get("card", "")
        move, card = showing.chosen_move(request.GET), card if card in list(RANKS) else ""
        try:
            return redirect(link_to(stepping.after(position, move, card)))
        except PositionError as error:
            context["refusal"] = str(error)
    laid = lay(position)
    following = stepping.next_hand(position, laid)
    context |= showing.felt(position, laid) | {
        "form": _form_of(position),
        "carried": fields_of(position),
        "link": request.build_absolute_uri(link_to(position)),
        "next_hand": following and link_to(following),
        "ranks": [(rank, spelled(rank)) for rank in RANKS],
    }
    if laid.mover:
        context |= _advice(request, position)
    return render(request, "study/board.html", context)


def _form_of(position: Position) -> BoardForm:
    return BoardForm(QueryDict(urlencode(fields_of(position))))


def _advice(request: HttpRequest, position: Position) -> dict[str, Any]:
    if advice := stock.advice_for(position):  # So that a puzzle and its board tell one story.
        return showing.priced(advice)
    try:
        job = asking.ask("advise", {"position": position.as_json()}, asking.asker_of(request))
    except NotAllowedError as error:
        return {"failure": str(error)}
    if job.is_done and job.answer:
        return showing.priced(job.answer)
    return {"failure": job.error} if job.error else {"job": polling.state_of(job)}
