"""One live page per event. It shows nothing of a table that a spectator could not see (X5)."""

from datetime import datetime
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.db.models import Case, Q, QuerySet, When
from django.http import HttpResponse

from blackjack import views
from blackjack.table.state import Exit
from blackjack.wording import counted
from bracket.in_person import sheets
from bracket.models import Match, Round
from bracket.rounds import progress
from core import clock
from core.errors import NotAllowedError
from tables import loading
from tables.models import Table
from tournaments.desk.pages import StaffRequest, show
from tournaments.events import access, terms
from tournaments.models import Event
from tournaments.money import owing
from tournaments.running import endings, lifecycle, timetable
from tournaments.running.orders import giving
from tournaments.running.orders.order import Target

Status = Event.Status
TABLES_PER_PAGE = 24
PRIZES_PER_PAGE = 200
LOG_LINES = 12
OVERDUE_SECONDS = 30
_BUTTONS = ("start", "resume", "pause", "delay", "announce", "ruling")


class TableRow(NamedTuple):
    match: Match
    hand: str = ""
    waiting_for: str = ""
    deadline: datetime | None = None
    seconds_left: int | None = None  # while paused
    absent: tuple[str, ...] = ()
    stuck: bool = False
    bye: bool = False


def control_room(request: StaffRequest, event: Event) -> HttpResponse:
    round_ = progress.current_round(event.bracket)
    stuck = Q(table__error__gt="") | Q(table__deadline__lt=clock.after(-OVERDUE_SECONDS))
    matches = Match.objects.none() if round_ is None or event.has_ended else round_.matches.all()
    troubled_first: QuerySet[Any] = matches.annotate(
        stuck=Case(When(stuck, then=True), default=False)
    )
    page = Paginator(
        troubled_first.select_related("table", "round")
        .prefetch_related("berths")
        .order_by("-stuck", "finished", "number"),
        TABLES_PER_PAGE,
    ).get_page(request.GET.get("page"))
    stuck_tables = matches.filter(stuck).count()
    winners = event.entries.filter(prize__gt=0).select_related("user")
    target = Target(event, request.user)
    return show(
        request,
        event,
        "control",
        event.name,
        round=round_,
        entered=terms.entered(event).count(),
        checked_in=terms.entrants(event).filter(checked_in=True).count(),
        coming=_coming(event, round_),
        warnings=_warnings(event, stuck_tables),
        buttons=_buttons(target, *_BUTTONS),
        may_cancel=bool(_buttons(target, "cancel")),
        may_share=endings.may_share_pool(event),
        winners=Paginator(winners.order_by("place", "position"), PRIZES_PER_PAGE).get_page(
            request.GET.get("prizes")
        ),
        page=page,
        tables=[_row(match, stuck=match.stuck) for match in page],
        log=event.acts.select_related("by", "player")[:LOG_LINES],
        invitation=request.build_absolute_uri(access.invitation_path(event)),
    )


def _buttons(target: Target, *names: str) -> list[tuple[str, str]]:
    buttons = []
    for name in names:
        try:
            buttons.append((name, giving.prepare(name, target).title))
        except NotAllowedError:
            continue
    return buttons


def _coming(event: Event, round_: Round | None) -> list[tuple[str, datetime | None]]:
    """What happens next, and when."""
    if event.chores:
        return [(Event.Chore(name).label, None) for name in event.chores]
    if event.has_ended:
        owed = len(owing.open_sums(event))
        return [(f"People to pay or collect from, under Cash owed: {owed:,}", None)] if owed else []
    if event.paused_at or event.status == Status.DRAFT:
        return []
    if event.status == Status.RUNNING:
        return _coming_in_play(round_)
    if event.sit_and_go and event.status == Status.OPEN:
        bots = [("Bots take the empty seats", timetable.bots_at(event))]
        return [
            *filter(lambda step: step[1], bots),
            ("It starts when the last seat is taken", None),
        ]
    steps = [
        ("Registration opens", event.opens_at),
        ("Registration closes", terms.closes_at(event)),
        (
            "The first round is seated" if timetable.start_at(event) else "You start the event",
            event.starts_at,
        ),
    ]
    return steps[[Status.ANNOUNCED, Status.OPEN, Status.CLOSED].index(Status(event.status)) :]


def _coming_in_play(round_: Round | None) -> list[tuple[str, datetime | None]]:
    if round_ is None:
        return [("The prizes are paid", None)]
    if round_.status == Round.Status.SEATED and not round_.berths.exists():
        return [(f"Nobody reached the {round_}. Correct a result, or start it to go on", None)]
    if round_.status == Round.Status.SEATED:
        return [(f"The {round_} is seated, and waits for you to start dealing", None)]
    if round_.status != Round.Status.NEXT:
        left = round_.matches.filter(finished=False).count()
        then = "the prizes are paid" if round_.is_final else "the break begins"
        return [(f"{counted(left, 'table')} of the {round_} to finish; then {then}", None)]
    draw = progress.pending_draw(round_)
    if round_.starts_at is None:
        held = "the Second Chance draw is held and " if draw else ""
        return [(f"When you end the break, {held}the {round_} is seated", None)]
    steps = [("The Second Chance draw is held", draw.due_at)] if draw else []
    return [*steps, (f"The {round_} is seated", round_.starts_at)]


def _warnings(event: Event, stuck_tables: int) -> list[str]:
    warnings = []
    if event.error:
        warnings.append(f"The event is stuck, and is tried again every 30 seconds. {event.error}")
    elif event.due_at and event.due_at < clock.after(-OVERDUE_SECONDS):
        warnings.append("Its next step is overdue. Are the Celery worker and beat running?")
    if event.dealing.uses_score_sheets and event.status != Status.CANCELLED:
        left = event.bracket.entrants.filter(
            berths__out=Exit.SAT_OUT, disqualified=False, withdrawn=False
        )
        if names := ", ".join(left.values_list("user__name", flat=True)[:10]):
            warnings.append(f"Left the table, and yours to disqualify under Players: {names}.")
    if stuck_tables:
        warnings.append(f"Stuck or overdue tables: {stuck_tables:,}. They are listed first.")
    if event.status in (Status.OPEN, Status.CLOSED):
        field = terms.planning_field(event, lifecycle.field_if_started(event))
        if misfit := terms.plan_misfit(event, field):
            warnings.append(
                f"With {counted(field, 'player')} the default plan would replace yours. {misfit}"
            )
    return warnings


def _is_bye(match: Match) -> bool:
    if match.table:
        return match.table.status == Table.Status.FINISHED and match.table.summary.get("hand") == 0
    return not match.finished and sheets.is_bye(match, list(match.berths.all()))


def _row(match: Match, *, stuck: bool) -> TableRow:
    table = match.table
    if table is None or not table.is_open or table.error:
        return TableRow(match, stuck=stuck, bye=_is_bye(match))
    seats = loading.seats_of(table)
    if table.status == Table.Status.GATHERING:
        missing = tuple(seat.user.name for seat in seats if not (seat.ready or seat.user.is_bot))
        starts_by = None if table.is_paused else table.starts_by
        return TableRow(match, "Gathering", deadline=starts_by, absent=missing, stuck=stuck)
    live = loading.current(table, seats)
    view, names = views.see_table(live.table), {seat.number: seat.user.name for seat in seats}
    paused_at = live.paused_at
    return TableRow(
        match,
        hand=f"{max(1, view['hand'])} of {view['hands']}" + ", tie-break" * bool(view["tiebreak"]),
        waiting_for=names[view["turn"]["seat"]] if view["turn"] else "Next hand",
        deadline=clock.from_milliseconds(live.deadline) if paused_at is None else None,
        seconds_left=None if paused_at is None else max(0, (live.deadline - paused_at) // 1000),
        absent=tuple(
            names[seat["seat"]]
            for seat in view["seats"]
            if not seat["out"] and (seat["absent"] or seat["seat"] in live.sitting_out)
        ),
        stuck=stuck,
    )
