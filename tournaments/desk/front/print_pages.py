"""Sheets to print for a room. The browser lays them out, so they suit any paper."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import redirect, render

from bracket.models import Berth, Round
from core import clock, searching
from tournaments.desk.pages import StaffRequest, show
from tournaments.events import rule_text, terms
from tournaments.models import Event
from tournaments.money import owing, prize_pool

# More would leave no room to write on upright paper, so they go on in a second grid.
COUNTS_A_GRID = 4


class RoundSheet(NamedTuple):
    name: str
    title: str
    details: Callable[[Round], dict[str, Any]]

    def view(self, request: StaffRequest, event: Event) -> HttpResponse:
        """For `?round=N`, or else the latest round that is seated."""
        rounds = {str(one.number): one for one in _seated_rounds(event)}
        round_ = rounds.get(request.GET.get("round") or next(reversed(rounds), ""))
        if round_ is None:
            return redirect("admin:desk_print", event.pk)
        details = self.details(round_) | {"verdicts": event.judge().of_berths(round_.berths.all())}
        return _sheet(request, event, self.name, self.title, round=round_, **details)


def _seated_rounds(event: Event) -> list[Round]:
    rounds = (one for one in event.bracket.rounds.all() if one.is_seated)
    return list(rounds) if event.dealing.uses_score_sheets else []


def _by_name(round_: Round) -> dict[str, Any]:
    berths = round_.berths.select_related("match", "entrant__user")
    by_seat = berths.order_by("match__number", "seat")
    return {"berths": sorted(by_seat, key=lambda berth: searching.fold(berth.entrant.user.name))}


def _by_table(round_: Round) -> dict[str, Any]:
    berths = Berth.objects.select_related("entrant__user").order_by("seat")
    matches = round_.matches.prefetch_related(Prefetch("berths", berths))
    return {"matches": matches, "rules": round_.table_rules}


def _counts(round_: Round) -> dict[str, Any]:
    details = _by_table(round_)
    rules = details["rules"]
    hands = [hand for hand in rules.count_after if hand < rules.hands]
    grids = [hands[start : start + COUNTS_A_GRID] for start in range(0, len(hands), COUNTS_A_GRID)]
    return details | {"grids": grids or [[]]}


ROUND_SHEETS = (
    RoundSheet("names", "Seating by name", _by_name),
    RoundSheet("tables", "Seating by table", _by_table),
    RoundSheet("cards", "Table cards", _by_table),
    RoundSheet("counts", "Count sheets", _counts),
)


def _sheet(
    request: StaffRequest, event: Event, name: str, title: str, /, **context: Any
) -> HttpResponse:
    frame = {"event": event, "title": title, "printed_at": clock.now()}
    return render(request, f"admin/desk/front/sheets/{name}.html", frame | context)


def index(request: StaffRequest, event: Event) -> HttpResponse:
    return show(
        request,
        event,
        "front/print",
        f"Sheets for {event.name}",
        rounds=_seated_rounds(event)[::-1],
        sheets=[(f"admin:desk_print_{sheet.name}", sheet.title) for sheet in ROUND_SHEETS],
    )


def rules_sheet(request: StaffRequest, event: Event) -> HttpResponse:
    return _sheet(request, event, "rules", "Rules", **rule_text.sheet(event))


def prize_sheet(request: StaffRequest, event: Event) -> HttpResponse:
    """The winners; or until there are any, the posted prizes with room for names."""
    entered = terms.entered(event)
    if event.has_ended:
        winners = entered.filter(prize__gt=0).select_related("user").order_by("place", "position")
        owed = owing.by_user(event)
        rows = [
            (one.place, one.user, one.prize, bool(one.cash_payout_id), owed.get(one.user_id))
            for one in winners
        ]
        total = sum(one.prize for one in winners)
        return _sheet(request, event, "prizes", "Prizes", rows=rows, total=total)
    posted = prize_pool.prize_table(event, terms.planning_field(event, entered.count()))
    blanks = [(one.place, None, one.amount, False, None) for one in posted]
    total = sum(one.amount for one in posted)
    return _sheet(request, event, "prizes", "Prizes", rows=blanks, total=total)
