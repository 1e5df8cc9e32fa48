"""Which of an event's settings can no longer change, and why."""

from datetime import timedelta
from itertools import zip_longest

from bracket.models import Session
from core import clock
from tournaments.events import structure, terms
from tournaments.models import Entry, Event
from tournaments.money import prizes

Status = Event.Status

_BY_PUBLISHING = ("slug",)
_BY_ENTRIES = ("format", "sit_and_go", "in_person", "buy_in", "fee", "min_age", "fee_to", "extras")
_BY_CLOSING = (
    "starts_at",
    "opens_at",
    "closes_at",
    "time_zone",
    "capacity",
    "min_entrants",
    "bots",
    "offer_minutes",
    "repeats_weekly",
    "sessions",
    "sales_minutes",
    "reentry",
)
_BY_PLAY = (
    "name",
    "private",
    "guarantee",
    "shares",
    "rules",
    "final_rules",
    "stages",
    "expected_entries",
    "tables_at_once",
    "table_names",
    "seat_choice",
    "house_rules",
    "added",
    "prizes",
    "round_prizes_to",
    "top_score_item",
    "show_chances",
)
_BY_THE_END = ("director", "venue", "break_seconds", "chat", "reservations")


def reasons(event: Event) -> dict[str, str]:
    """By field."""
    if event.status == Status.DRAFT:
        return {}
    closed = event.status not in (Status.ANNOUNCED, Status.OPEN)
    entered = closed or terms.entered(event).exists()
    stages = (
        (True, _BY_PUBLISHING, "links to it may have been shared"),
        (entered, _BY_ENTRIES, "people have entered on these terms"),
        (entered and event.sit_and_go, ("capacity",), "people have entered on these terms"),
        (event.status != Status.ANNOUNCED, ("opens_at",), "registration has opened"),
        (closed, _BY_CLOSING, "registration has closed. The control room can start or delay it"),
        (event.has_begun, _BY_PLAY, "play has begun"),
        (event.has_ended, _BY_THE_END, "the event has ended"),
        (event.season and event.season.ended_at, ("season",), "the season has ended"),
    )
    return {name: f"Locked: {why}." for holds, names, why in stages if holds for name in names}


def broken_promises(old: Event, new: Event) -> dict[str, str]:
    """Changes that are allowed in one direction only, once people have entered."""
    entered = terms.entered(old).count()
    offered = old.entries.filter(
        status=Entry.Status.OFFERED, offer_expires_at__gt=clock.now()
    ).count()
    if not (entered or offered):
        return {}
    problems = _prize_promises(old, new) | _sales_promises(old, new)
    if new.guarantee < old.guarantee:
        problems["guarantee"] = "People have entered, so the guarantee can only go up."
    if new.starts_at and old.starts_at and new.starts_at < old.starts_at:
        problems["starts_at"] = "People have entered, so the start can only move later."
    if problem := _session_promise(old, new, entered + offered):
        problems["sessions"] = problem
    elif terms.capacity(new) < entered:
        problems["capacity"] = f"{entered:,} people have already entered."
    elif terms.capacity(new) < min(entered + offered, terms.capacity(old)):
        problems["capacity"] = (
            f"Seats taken: {entered:,}. Seats on offer to the waitlist: {offered:,}. "
            "Wait for the offers to run out, or refuse their holders under Players."
        )
    if new.director and terms.entered(old).filter(user=new.director).exists():
        problems["director"] = "They play in this event, so they cannot direct it."
    return problems


def _prize_promises(old: Event, new: Event) -> dict[str, str]:
    problems = {}
    if new.added < old.added:
        problems["added"] = "People have entered, so the added money can only go up."
    if old.top_score_item not in new.top_score_item:
        problems["top_score_item"] = (
            f"People have entered, so this must still include “{old.top_score_item}”."
        )
    starts = sorted({0, *(one.get("from", 0) for one in (*old.prizes, *new.prizes))})
    for start in starts if old.prizes else ():
        pairs = zip_longest(_paid(old, start), _paid(new, start), fillvalue=prizes.Place())
        for number, (was, now) in enumerate(pairs, start=1):
            if lost := _loss(was, now):
                which = f" with {start:,} entries" if start else ""
                name = "prizes" if old.prizes != new.prizes else "round_prizes_to"
                return problems | {
                    name: f"People have entered, so place {number}{which} cannot lose {lost}."
                }
    return problems


def _paid(event: Event, attempts: int) -> list[prizes.Place]:
    unit = event.round_prizes_to or 1
    listed = prizes.listed(event.prizes, attempts) if event.prizes else []
    # What rounding takes from the others goes to first place.
    return listed[:1] + [one._replace(amount=one.amount // unit * unit) for one in listed[1:]]


def _loss(was: prizes.Place, now: prizes.Place) -> str:
    """Shares may be divided anew, since they pay out the same pool."""
    if now.amount < was.amount:
        return "any of its fixed amount"
    if was.item not in now.item:
        return f"“{was.item}”"
    if now.value < was.value:
        return "any of its item’s value"
    return f"its seat in {was.seat_in}" if was.seat_in not in ("", now.seat_in) else ""


def _sales_promises(old: Event, new: Event) -> dict[str, str]:
    """What those who have entered may count on, if they go out."""
    if not old.reentry:
        return {}
    if structure.most_attempts(new) < structure.most_attempts(old):
        return {"reentry": "People have entered, so the number of attempts can only go up."}
    if structure.price(new, 2).total > structure.price(old, 2).total:
        return {"reentry": "People have entered, so the price of a re-entry can only go down."}
    was, now = _cut_off(old), _cut_off(new)
    if was is not None and now is not None and now < was:
        return {"sales_minutes": "People have entered, so the cut-off can only move later."}
    return {}


def _cut_off(event: Event) -> timedelta | None:
    """After the start. None if it is left to the director."""
    if event.sales_minutes is not None:
        return timedelta(minutes=event.sales_minutes)
    return max((one.after_start for one in structure.fixed_sessions(event)), default=None)


def _first_attempt_seats(event: Event) -> int | None:
    kinds = [one.kept_for for one in structure.fixed_sessions(event)]
    open_to_them = len(kinds) - kinds.count(Session.For.REENTRIES)
    return open_to_them * structure.session_seats(event) if kinds else None


def _session_promise(old: Event, new: Event, people: int) -> str:
    seats = _first_attempt_seats(new)
    if seats is not None and seats < people and seats != _first_attempt_seats(old):
        return (
            f"The sessions would have {seats:,} seats for first attempts, "
            f"but {people:,} people have entered or hold an offer."
        )
    was, now = structure.fixed_sessions(old), structure.fixed_sessions(new)
    if not (was and old.starts_at and new.starts_at) or was == now:
        return ""
    taken = terms.entrants(old).exclude(session=None).values_list("session__number", flat=True)
    for number in sorted(taken.distinct()):
        if number > len(now):
            if number > 1:
                return f"People have entered for session {number}. Move them before it is dropped."
        elif (
            new.starts_at + now[number - 1].after_start
            < old.starts_at + was[number - 1].after_start
        ):
            return f"People have entered for session {number}, so it can only move later."
    return ""
