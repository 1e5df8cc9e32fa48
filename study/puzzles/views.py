from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from study.board.forms import link_to
from study.models import Puzzle
from study.positions import advice, showing, stepping
from study.positions.laying import Laid, PositionError, lay
from study.positions.position import from_json
from study.puzzles import stock


@require_safe
def daily_puzzle(request: HttpRequest) -> HttpResponse:
    return _page(request, stock.daily())


@require_safe
def puzzle_page(request: HttpRequest, key: str) -> HttpResponse:
    if (puzzle := stock.by_key(key)) is None:
        raise Http404("There is no such puzzle.")
    return _page(request, puzzle)


def _page(request: HttpRequest, puzzle: Puzzle) -> HttpResponse:
    position = from_json(puzzle.position)
    laid = lay(position)
    context = showing.felt(position, laid)
    is_daily = puzzle.day == stock.today()
    context |= {"puzzle": puzzle, "is_daily": is_daily, "following": stock.after(puzzle)}
    if "play" in request.GET:
        try:
            context |= _verdict(puzzle, laid, showing.chosen_move(request.GET))
            context["board"] = link_to(position)
        except PositionError as error:
            context["refusal"] = str(error)
    return render(request, "study/puzzle.html", context)


def _verdict(puzzle: Puzzle, laid: Laid, text: str) -> dict[str, Any]:
    move = stepping.as_allowed(laid, text)
    cost = advice.cost_of(puzzle.advice, move)
    return showing.priced(puzzle.advice) | {
        "own_move": move,
        "answered": advice.name_of(move),
        "cost": cost,
        "grade": advice.grade_of(cost),
    }
