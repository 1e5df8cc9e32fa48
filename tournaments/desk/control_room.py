"""One live page per event. It shows nothing of a table that a spectator could not see (X5)."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import Case, Prefetch, Q, QuerySet, When
from django.http import HttpResponse

from blackjack import views
from blackjack.table.state import Exit
from blackjack.wording import counted
from bracket.in_person import sheets
from bracket.models import Berth, Entrant, Match, Round, Session
from bracket.rounds import by_hand, progress, sessions
from core import clock, site_address
from tables import loading
from tables.models import Table
from tournaments.desk import room
from tournaments.desk.pages import StaffRequest, show
from tournaments.events import access, structure, terms
from tournaments.models import Event, Item
from tournaments.money import owing, prize_pool
from tournaments.running import endings, lifecycle, timetable
from tournaments.running.orders import dealmaking, giving
from tournaments.running.orders.order import Target
from tournaments.running.orders.sessions import next_to_start

Status = Event.Status
TABLES_PER_PAGE = 24
PRIZES_PER_PAGE = 200
LOG_LINES = 12
OVERDUE_SECONDS = 30
_BUTTONS = ("start", "resume", "end-sales", "pause", "delay", "announce", "ruling")


class TableRow(NamedTuple):
    match: Match
    hand: str = ""
    waiting_for: str = ""
    deadline: datetime | None = None
    seconds_left: int | None = None  # while paused
    absent: tuple[str, ...] = ()
    stuck: bool = False
    bye: bool = False

    @property
    def is_open(self) -> bool:
        """To moves and substitutes."""
        return by_hand.is_open(self.match)

    @property
    def time_is_up_at(self) -> datetime | None:
        match = self.match
        minutes, started_at = match.table_rules.minutes, match.session.started_at
        is_timed = minutes and match.table is None and not match.finished
        return started_at + timedelta(minutes=minutes) if is_timed and started_at else None


class Card(NamedTuple):
    name: str
    row: TableRow | None  # None while the table is free
    then: Match | None = None


def stuck_tables() -> Q:
    return Q(table__error__gt="") | Q(table__deadline__lt=clock.after(-OVERDUE_SECONDS))


def control_room(request: StaffRequest, event: Event) -> HttpResponse:
    round_ = progress.current_round(event.bracket)
    in_play = round_ if event.status == Status.RUNNING else None
    is_room = room.is_in_use(event, round_) and not event.has_ended
    stuck = stuck_tables()
    matches = Match.objects.none() if in_play is None else in_play.matches.all()
    spots = room.spots(event, in_play) if in_play and is_room else range(0)
    page, cards = _cards(event, matches, stuck, spots, request.GET.get("page"))
    winners = event.entries.filter(prize__gt=0).select_related("user")
    target = Target(event, request.user)
    shows_players = is_room or "seats" in request.GET
    rows = [card.row for card in cards if card.row]
    seated = Berth.objects.filter(match__in=[row.match for row in rows])
    return show(
        request,
        event,
        "control",
        event.name,
        round=round_,
        entered=terms.entered(event).count(),
        checked_in=terms.entrants(event).filter(checked_in=True).count(),
        coming=_coming(event, round_),
        warnings=_warnings(event, matches.filter(stuck).count()),
        buttons=giving.possible(target, *_BUTTONS),
        may_cancel=bool(giving.possible(target, "cancel")),
        may_deal=dealmaking.open_final(event) is not None,
        may_share=endings.may_share_pool(event),
        winners=Paginator(winners.order_by("place", "position"), PRIZES_PER_PAGE).get_page(
            request.GET.get("prizes")
        ),
        items=Item.objects.filter(entry__event=event).select_related("entry__user")[
            :PRIZES_PER_PAGE
        ],
        page=page,
        cards=cards,
        shows_players=shows_players,
        may_move=any(row.is_open for row in rows),
        verdicts=event.judge().of_berths(seated) if shows_players else {},
        log=event.acts.select_related("by", "player")[:LOG_LINES],
        invitation=site_address.to_pass_on(request) + access.invitation_path(event),
        **(_of_the_room(event, round_) if is_room else {}),
    )


def _cards(
    event: Event, matches: QuerySet[Match], stuck: Q, spots: range, number: str | None
) -> tuple[Page[Any], list[Card]]:
    """One for each of these tables of the room; or with none, for each match."""
    berths = Berth.objects.select_related("entrant__user", "entrant__entry")
    loaded: QuerySet[Any] = (
        matches.annotate(stuck=Case(When(stuck, then=True), default=False))
        .select_related("table", "round__bracket", "session")
        .prefetch_related(Prefetch("berths", berths.order_by("seat", "entrant__number")))
    )
    page: Page[Any]
    if not spots:
        in_order = loaded.order_by("-stuck", "finished", "number")
        page = Paginator(in_order, TABLES_PER_PAGE).get_page(number)
        return page, [Card(one.table_name, _row(one, stuck=one.stuck)) for one in page]
    troubled = set(matches.filter(stuck).values_list("spot", flat=True))
    troubled_first = sorted(spots, key=lambda spot: spot not in troubled)
    page = Paginator(troubled_first, TABLES_PER_PAGE).get_page(number)
    turns, cards = room.turns(loaded, list(page)), []
    for spot in page:
        now, then = [*turns.get(spot, []), None, None][:2]
        row = _row(now, stuck=spot in troubled) if now else None
        cards.append(Card(event.bracket.table_name(spot), row, then))
    return page, cards


def _of_the_room(event: Event, round_: Round | None) -> dict[str, Any]:
    found: dict[str, Any] = {
        "is_room": True,
        "attempts": terms.attempts_sold(event) if event.reentry else None,
        "pool": prize_pool.pool(event),
    }
    if round_ is None or round_.awaits_players:
        return found | {"queue": None if event.has_begun else room.queue(event, None, [])}
    called = sessions.called(round_)
    return found | {
        "called": {one.pk for one in called},
        "next_session": next_to_start(event, round_),
        "queue": room.queue(event, round_, called),
        "missed": room.missed(event) if round_.number == 1 else None,
        "leaders": room.leaders(round_) if round_.leaders else None,
    }


def _coming(event: Event, round_: Round | None) -> list[tuple[str, datetime | None]]:
    """What happens next, and when."""
    if event.chores:
        return [(Event.Chore(name).label, None) for name in event.chores]
    if event.has_ended:
        items = Item.objects.filter(Q(handed_over_at=None) | Q(owed_back=True), entry__event=event)
        left = {
            "People to pay or collect from": len(owing.open_sums(event)),
            "Prizes to hand over or get back": items.count(),
        }
        return [(f"{what}, under Cash owed: {n:,}", None) for what, n in left.items() if n]
    if event.paused_at or event.status == Status.DRAFT:
        return []
    if event.status == Status.RUNNING:
        then = _coming_on_sale(event) if event.on_sale else _coming_in_play(round_)
        return [*_next_fixed_session(event, round_), *then]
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
    if structure.is_sold(event) and event.closes_at is None:  # Sales run on into play.
        steps[1] = ("Sales go on into play", None)
    return steps[[Status.ANNOUNCED, Status.OPEN, Status.CLOSED].index(Status(event.status)) :]


def _next_fixed_session(event: Event, round_: Round | None) -> list[tuple[str, datetime | None]]:
    """The big screen counts down to it, so the director must see the same time."""
    if not (round_ and round_.is_sold and structure.fixed_sessions(event)):
        return []
    session = _unseated(round_).order_by("number").first()
    if session is None or session.starts_at is None:
        return []
    if timetable.has_come(session.starts_at):
        return [(f"{session} is due to be seated", None)]
    return [(f"{session} is due", session.starts_at)]


def _coming_on_sale(event: Event) -> list[tuple[str, datetime | None]]:
    if event.sales_end_at:
        return [("Sales end", event.sales_end_at)]
    if structure.fixed_sessions(event):
        return [("Sales end as the last session is seated", None)]
    return [("Sales go on until you end them", None)]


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
        if round_.is_sold and Entrant.objects.filter(session__in=_unseated(round_)).exists():
            return [("Sales have ended. The sessions that wait are still to be played", None)]
        return [(f"{counted(left, 'table')} of the {round_} to finish; then {then}", None)]
    draw = progress.pending_draw(round_)
    if round_.starts_at is None:
        held = "the Second Chance draw is held and " if draw else ""
        return [(f"When you end the break, {held}the {round_} is seated", None)]
    steps = [("The Second Chance draw is held", draw.due_at)] if draw else []
    return [*steps, (f"The {round_} is seated", round_.starts_at)]


def _unseated(round_: Round) -> QuerySet[Session]:
    return round_.sessions.filter(status=Session.Status.WAITING)


def _warnings(event: Event, stuck: int) -> list[str]:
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
    if stuck:
        warnings.append(f"Stuck or overdue tables: {stuck:,}. They are listed first.")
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
