"""Which of an event's settings can no longer change, and why."""

from core import clock
from tournaments.events import terms
from tournaments.models import Entry, Event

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
)
_BY_THE_END = ("director", "venue", "break_seconds", "chat")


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
    problems = {}
    if new.guarantee < old.guarantee:
        problems["guarantee"] = "People have entered, so the guarantee can only go up."
    if new.starts_at and old.starts_at and new.starts_at < old.starts_at:
        problems["starts_at"] = "People have entered, so the start can only move later."
    if terms.capacity(new) < entered:
        problems["capacity"] = f"{entered:,} people have already entered."
    elif terms.capacity(new) < min(entered + offered, terms.capacity(old)):
        problems["capacity"] = (
            f"Seats taken: {entered:,}. Seats on offer to the waitlist: {offered:,}. "
            "Wait for the offers to run out, or refuse their holders under Players."
        )
    if new.director and terms.entered(old).filter(user=new.director).exists():
        problems["director"] = "They play in this event, so they cannot direct it."
    return problems
