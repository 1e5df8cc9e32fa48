"""Free tables against bots."""

from random import Random
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from accounts.bots import bot_users
from accounts.eligibility import check_good_standing
from accounts.models import User
from blackjack.formats import FORMATS
from blackjack.rules import Rules
from core import clock, entropy, throttle
from core.errors import NotAllowedError
from tables import control, opening
from tables.models import Presence, Seat, Table

MOST_OPEN = 3
MOST_PER_HOUR = 30
LAST_HANDS = 5
COACHED_SECONDS = 90  # A clock with time to read in.
# Stacks at the last hands, as shares of the starting stack.
STACK_SPREAD = (0.65, 1.45)

LONGEST_OPEN_SECONDS = 6 * 3600
KEEP_FINISHED_SECONDS = 24 * 3600
KEEP_ABANDONED_SECONDS = 600

_OPEN = (Table.Status.GATHERING, Table.Status.PLAYING)


def open_tables_of(user: User) -> QuerySet[Table]:
    return Table.objects.filter(practice_owner=user, status__in=_OPEN).order_by("pk")


@transaction.atomic
def open_practice(
    user: User, format_name: str, *, last_hands: bool, experts: bool = False, coach: bool = False
) -> Table:
    """Asking again before the table has begun gives the same one, so a double click opens one."""
    if format_name not in FORMATS:
        raise NotAllowedError(f"Choose one of these formats: {', '.join(FORMATS)}.")
    # The lock makes two requests count this person's tables one after the other.
    check_good_standing(User.objects.select_for_update().get(pk=user.pk))
    table = _new_table(user, format_name, last_hands=last_hands)
    add_company(table, experts=experts, coach=coach)
    mine = open_tables_of(user)
    if same := mine.filter(status=Table.Status.GATHERING, title=table.title).first():
        return same
    count_new_table(user)
    stacks = _stacks(FORMATS[format_name].rules, table.first_hand)
    players = [user, *bot_users(len(stacks) - 1)]
    seats = [
        Seat(user=player, entrant=entrant, chips=chips)
        for entrant, (player, chips) in enumerate(zip(players, stacks, strict=True), start=1)
    ]
    opening.open_tables([(table, seats)], least_seconds=0)
    return table


def check_room(user: User) -> None:
    if open_tables_of(user).count() >= MOST_OPEN:
        raise NotAllowedError(f"You can have {MOST_OPEN} practice tables open. Close one first.")


def count_new_table(user: User) -> None:
    """Raises NotAllowedError if it would be one too many."""
    check_room(user)
    if not throttle.allow(f"practice:{user.pk}", times=MOST_PER_HOUR, seconds=3600):
        raise NotAllowedError(f"You can open {MOST_PER_HOUR} practice tables an hour.")


def _new_table(user: User, format_name: str, *, last_hands: bool) -> Table:
    chosen = FORMATS[format_name]
    rules, title, first_hand = chosen.rules, f"Practice: {chosen.title}", 1
    if last_hands:
        # By now the Knockout Card has taken its player.
        rules = rules.changed({"knockout_cards": 0})
        title, first_hand = f"{title}, last five hands", rules.hands - LAST_HANDS + 1
    return Table(
        title=title,
        format=format_name,
        rules=rules.as_json(),
        cuts=[1],
        first_hand=first_hand,
        practice_owner=user,
        listed=False,
    )


def add_company(table: Table, *, experts: bool, coach: bool) -> None:
    table.has_experts, table.has_coach = experts, coach
    table.title += ", expert bots" * experts + ", with a coach" * coach
    if coach:
        table.rules |= dict.fromkeys(("seconds", "long_seconds"), COACHED_SECONDS)


def _stacks(rules: Rules, first_hand: int) -> list[int]:
    """A stack for each player who would still be in at this hand."""
    if first_hand == 1:
        return [rules.chips] * rules.table_size
    gone = rules.knockout_cards + sum(hand < first_hand for hand in rules.elimination_hands)
    least, most = (round(rules.chips * share / rules.bet_step) for share in STACK_SPREAD)
    steps = Random(entropy.new_seed()).sample(range(least, most + 1), rules.table_size - gone)
    return [count * rules.bet_step for count in steps]


def close_practice(user: User, code: str) -> None:
    """Does nothing unless the table is this person's, and open."""
    for table in open_tables_of(user).filter(code=code):
        control.abandon(table.pk)


def close_all(user: User, **signal: Any) -> None:
    for table in open_tables_of(user):
        control.abandon(table.pk)


def clear_away() -> None:
    """Stop the tables that nobody is playing, and delete those that ended a while ago."""
    tables = Table.objects.filter(practice_owner__isnull=False)
    watched = Exists(Presence.objects.filter(seat__table=OuterRef("pk")))
    too_old = clock.after(-LONGEST_OPEN_SECONDS)
    for table in tables.filter(status__in=_OPEN).annotate(watched=watched).defer("snapshot"):
        if table.created_at < too_old or (not table.watched and _owner_is_out(table)):
            control.abandon(table.pk)
    for status, seconds in (
        (Table.Status.FINISHED, KEEP_FINISHED_SECONDS),
        (Table.Status.ABANDONED, KEEP_ABANDONED_SECONDS),
    ):
        tables.filter(status=status, finished_at__lt=clock.after(-seconds)).delete()


def _owner_is_out(table: Table) -> bool:
    """Somebody who walks away is out after five hands, and the bots need not play on alone."""
    number = table.seats.get(user=F("table__practice_owner")).number
    return bool(number and table.summary["seats"][number - 1]["out"])
