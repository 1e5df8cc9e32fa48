"""A member of staff's day, for admin's home: what runs, what comes, and what is owed.

Every list is cut short and found by an index, so the site's history adds little to its cost.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Sum, When
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from blackjack.wording import counted
from bracket.models import Round
from bracket.rounds import progress
from core import clock
from tournaments.desk.control_room import OVERDUE_SECONDS, stuck_tables
from tournaments.events import listing
from tournaments.models import Entry, Event, Item
from tournaments.money import owing
from tournaments.running import timetable
from tournaments.running.orders.sessions import next_to_start
from tournaments.staff import roles
from wallet.models import Account, Line, Withdrawal
from wallet.rules import CASHIER

Status = Event.Status

SHOWN = 8
# An evening that runs past midnight is still "today".
DAY_ENDS_AT_HOUR = 5
# A prize stays in its winner's wallet, so an old one that nobody came for is no debt of the desk.
PRIZES_WAIT_DAYS = 30
MOST_ROOMS_SEARCHED = 200
_AHEAD = (Status.ANNOUNCED, Status.OPEN, Status.CLOSED)


class Link(NamedTuple):
    label: str
    url: str


class Need(NamedTuple):
    words: str
    permission: str
    is_fault: bool = False


class Row(NamedTuple):
    event: Any  # with `entrants`
    state: str
    needs: list[Need]
    links: list[Link]  # The first is the likeliest.


class Listed(NamedTuple):
    rows: list[Row]
    more: int


class Debt(NamedTuple):
    event: Event
    to_pay: int
    to_collect: int
    items: int


class Day(NamedTuple):
    running: Listed
    today: Listed
    coming: Listed
    drafts: Listed
    debts: list[Debt]
    more_debts: bool
    withdrawals: int

    @property
    def is_empty(self) -> bool:
        return not any(one.rows for one in (self.running, self.today, self.coming, self.drafts))


def of(user: User) -> Day:
    events = roles.events_for(user) if user.has_perm(roles.VIEW) else Event.objects.none()
    drafts = events.filter(status=Status.DRAFT) if user.has_perm(roles.EDIT) else events.none()
    ahead, is_today = events.filter(status__in=_AHEAD), Q(starts_at__lt=_end_of_today())
    # What cannot go on by itself is listed first, so that it is never among those left out.
    waits = Case(
        When(Q(error__gt="") | Q(due_at__lt=clock.after(-OVERDUE_SECONDS)), then=0),
        When(Q(paused_at__isnull=False) | Q(in_person=True), then=1),
        default=2,
    )
    by_start = F("starts_at").asc(nulls_last=True)
    is_stale = Case(When(starts_at__lt=_end_of_today() - timedelta(days=1), then=1), default=0)
    debts = _debts(events, user) if user.has_perm(roles.WORK_DESK) else []
    requests = Withdrawal.objects.filter(status=Withdrawal.Status.OPEN)
    return Day(
        running=_listed(events.filter(status=Status.RUNNING).order_by(waits, "-pk"), user),
        today=_listed(ahead.filter(is_today).order_by(is_stale, by_start, "pk"), user),
        coming=_listed(ahead.exclude(is_today).order_by(by_start, "pk"), user),
        drafts=_listed(drafts.order_by("-pk"), user),
        debts=debts[:SHOWN],
        more_debts=len(debts) > SHOWN,
        withdrawals=requests.count() if user.has_perm(CASHIER) else 0,
    )


def _end_of_today() -> datetime:
    now = timezone.localtime(clock.now())
    end = now.replace(hour=DAY_ENDS_AT_HOUR, minute=0, second=0, microsecond=0)
    return end if end > now else end + timedelta(days=1)


def _listed(events: QuerySet[Event], user: User) -> Listed:
    keys = list(events.values_list("pk", flat=True)[:SHOWN])
    played = Entry.objects.filter(event=OuterRef("pk"), user=user, status__in=Entry.ACTIVE)
    shown = listing.with_counts(Event.objects.select_related("bracket"))
    found = shown.annotate(is_played=Exists(played)).in_bulk(keys)
    more = events.count() - SHOWN if len(keys) == SHOWN else 0
    return Listed([_row(found[key], user) for key in keys if key in found], more)


def _row(event: Any, user: User) -> Row:
    round_ = progress.current_round(event.bracket) if event.status == Status.RUNNING else None
    state = round_.title if round_ else event.get_status_display()
    if event.is_played:
        return Row(event, state, [], [Link("You play in it", event.get_absolute_url())])
    needs = [need for need in _needs(event, round_) if user.has_perm(need.permission)]
    return Row(event, state, needs, _links(event, user))


def _needs(event: Event, round_: Round | None) -> Iterator[Need]:
    if event.error:
        yield Need("It is stuck.", roles.DIRECT, is_fault=True)
    elif event.due_at and event.due_at < clock.after(-OVERDUE_SECONDS):
        yield Need("Its next step is overdue.", roles.DIRECT, is_fault=True)
    if event.paused_at:
        yield Need("It is paused until you resume it.", roles.DIRECT)
    elif round_:
        yield from _needs_of_round(event, round_)
    elif event.status in _AHEAD and _is_due_to_be_started(event):
        yield Need("Its time has come, and it waits for you to start it.", roles.DIRECT)


def _is_due_to_be_started(event: Event) -> bool:
    return timetable.has_come(event.starts_at) and not event.dealing.runs_by_the_clock


def _needs_of_round(event: Event, round_: Round) -> Iterator[Need]:
    if round_.status == Round.Status.NEXT:
        if round_.starts_at is None:
            yield Need("The break lasts until you end it.", roles.DIRECT)
    elif not event.dealing.uses_score_sheets:
        if stuck := round_.matches.filter(stuck_tables()).count():
            yield Need(f"{counted(stuck, 'table')} stuck or overdue.", roles.DIRECT, is_fault=True)
    elif round_.status == Round.Status.SEATED:
        yield Need("The players are seated, and wait for you to start dealing.", roles.DIRECT)
    else:
        if (session := next_to_start(event, round_)) and session.is_seated:
            yield Need(f"{session} waits for you to start dealing.", roles.DIRECT)
        dealt = round_.matches.filter(finished=False, session__started_at__isnull=False)
        if tables := dealt.count():
            yield Need(f"{counted(tables, 'table')} to score.", roles.KEEP_SCORE)


def _links(event: Event, user: User) -> list[Link]:
    dealing, is_running = event.dealing, event.status == Status.RUNNING
    sells = dealing.has_desk and (event.on_sale or event.status in (Status.OPEN, Status.CLOSED))
    if event.status == Status.DRAFT:
        pages = [("Check and publish", "plan", roles.EDIT, True)]
    else:
        pages = [
            ("Sell", "sell", roles.WORK_DESK, sells and not is_running),
            ("Control room", "control", roles.DIRECT, True),
            ("Sell", "sell", roles.WORK_DESK, sells and is_running),
            ("Scores", "scores", roles.KEEP_SCORE, dealing.uses_score_sheets and is_running),
            ("Players", "players", roles.WORK_DESK, not user.has_perm(roles.DIRECT)),
        ]
    return [
        Link(label, reverse(f"admin:desk_{name}", args=[event.pk]))
        for label, name, permission, applies in pages
        if applies and user.has_perm(permission)
    ]


def _with_cash_owed() -> set[int]:
    owed = Line.objects.filter(account__in=Account.objects.filter(kind=Account.Kind.OWED))
    by_person = owed.values_list("transaction__reference", "account").annotate(net=Sum("amount"))
    references = {reference for reference, _, _ in by_person.exclude(net=0)}
    return {int(one.removeprefix("event:")) for one in references if one.startswith("event:")}


def _with_prizes_left() -> set[int]:
    since = clock.after(-PRIZES_WAIT_DAYS * 24 * 3600)
    rooms = Event.objects.filter(status=Status.FINISHED, ended_at__gt=since, in_person=True)
    latest = list(rooms.order_by("-ended_at").values_list("pk", flat=True)[:MOST_ROOMS_SEARCHED])
    # Asked for those with no payout, SQLite would read every entry that ever had none.
    won = Entry.objects.filter(event__in=latest, prize__gt=0).values_list("event", "cash_payout")
    return {event for event, payout in won if payout is None}


def _debts(events: QuerySet[Event], user: User) -> list[Debt]:
    """The latest first, and one more than is shown."""
    items = Item.objects.filter(Q(handed_over_at=None) | Q(owed_back=True))
    keys = {*_with_cash_owed(), *_with_prizes_left(), *items.values_list("entry__event", flat=True)}
    played = Entry.objects.filter(event=OuterRef("pk"), user=user, status__in=Entry.ACTIVE)
    latest = events.filter(~Exists(played), pk__in=sorted(keys)[-5 * SHOWN :]).order_by("-pk")
    debts: list[Debt] = []
    for event in latest:
        sums = owing.open_sums(event).values()
        to_pay, to_collect = (
            sum(one for one in sums if one > 0),
            -sum(one for one in sums if one < 0),
        )
        debt = Debt(event, to_pay, to_collect, items.filter(entry__event=event).count())
        if any(debt[1:]):
            debts.append(debt)
        if len(debts) > SHOWN:
            break
    return debts
