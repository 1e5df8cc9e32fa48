"""Creating, checking, publishing and copying events."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import slugify

from accounts.models import User
from accounts.zones import known_zones
from blackjack.rules import RulesError
from bracket.models import Bracket
from bracket.planning import planner
from bracket.planning.plans import PlanError
from core import clock, entropy
from core.errors import NotAllowedError
from tournaments.entries import placing
from tournaments.events import fit_checks, structure, targets, terms
from tournaments.models import Event
from tournaments.money import prizes
from tournaments.running import timetable
from tournaments.running.locking import changing, lock
from tournaments.running.status import transition
from tournaments.seasons import editing as seasons
from tournaments.staff import log

# What a copy takes over. Its times are moved, and the rest is its own.
SETTINGS = (
    *("name", "description", "format", "sit_and_go", "in_person", "venue", "director", "private"),
    *("time_zone", "break_seconds", "repeats_weekly", "capacity", "min_entrants", "min_age"),
    *("offer_minutes", "bots", "chat", "buy_in", "fee", "guarantee", "shares"),
    *("rules", "final_rules", "stages", "expected_entries", "tables_at_once", "table_names"),
    *("reservations", "show_chances"),
    *("sessions", "sales_minutes", "reentry", "seat_choice", "house_rules", "added", "fee_to"),
    *("prizes", "round_prizes_to", "top_score_item", "extras", "season"),
)
TIMES = ("opens_at", "closes_at", "starts_at")
YEARS = range(2000, 2201)
MINUTE, WEEK = timedelta(minutes=1), timedelta(weeks=1)


def year_problems(times: Mapping[str, Any]) -> dict[str, str]:
    """By field. Ask before doing sums with a time: near year 1 or 9999 they overflow."""
    return {
        name: f"The year must be {YEARS[0]} to {YEARS[-1]}."
        for name in TIMES
        if times.get(name) and times[name].year not in YEARS
    }


def check_settings(event: Event) -> None:
    """Raises ValidationError, by field, for settings that cannot work together."""
    problems = _time_problems(event) | _field_problems(event) | fit_checks.money_problems(event)
    problems |= seasons.problems(event)
    if event.time_zone not in known_zones():
        problems["time_zone"] = "This is not a time zone. Use a name such as Europe/London."
    try:
        prizes.check_shares(event.shares or [])
    except ValueError as error:
        problems["shares"] = str(error)
    if event.bots and (event.dealing.uses_score_sheets or terms.is_for_real_money(event)):
        problems["bots"] = "Bots never play in person, or in an event played for real money."
    if problems:
        raise ValidationError(problems)


def _time_problems(event: Event) -> dict[str, str]:
    if event.sit_and_go:
        if not event.dealing.runs_by_the_clock or event.repeats_weekly:
            return {"sit_and_go": "A Sit & Go is played online, and opens again by itself."}
        if event.closes_at or (event.starts_at and not event.has_begun):
            return {"starts_at": "A Sit & Go starts when it is full. Leave its times empty."}
        return {}
    closes_at = terms.closes_at(event)
    if event.starts_at is None or closes_at is None:
        return {"starts_at": "Say when the event starts, or make it a Sit & Go."}
    if closes_at > event.starts_at:
        return {"closes_at": "Registration must close by the start."}
    if event.opens_at and event.opens_at >= closes_at:
        return {"opens_at": "Registration must open before it closes."}
    return {}


def _field_problems(event: Event) -> dict[str, str]:
    try:
        rules = structure.rules(event)
        structure.final_rules(event)
    except RulesError as error:
        return {"format": f"These settings cannot work: {error}."}
    if problems := fit_checks.play_problems(event):
        return problems
    try:
        if event.sit_and_go or terms.capacity(event) < terms.least_field(event):
            planner.check_field(
                event.format, terms.capacity(event), rules, sit_and_go=event.sit_and_go
            )
        terms.plan(event, terms.least_field(event))
    except PlanError as error:
        return {"capacity": str(error)}
    for name in ("min_entrants", "bots", "expected_entries"):
        if (getattr(event, name) or 0) > terms.capacity(event):
            seats = terms.capacity(event)
            is_by_sessions = structure.fixed_sessions(event) and seats != event.capacity
            why = f": the sessions have {seats:,} seats in all" if is_by_sessions else ""
            return {name: f"This cannot be above the capacity{why}."}
    return {}


def free_slug(text: str) -> str:
    base = slugify(text)[:60].strip("-") or "event"
    taken = set(Event.objects.filter(slug__startswith=base).values_list("slug", flat=True))
    candidates = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(slug for slug in candidates if slug not in taken)


@transaction.atomic
def save_new(event: Event) -> Event:
    """Store a draft. The hash of its first seating's seed is fixed from here on."""
    check_settings(event)
    event.slug = event.slug or free_slug(event.name)
    event.bracket = Bracket.objects.create()
    event.save()
    placing.lay_out(event)
    return event


def create(**settings: Any) -> Event:
    return save_new(Event(**settings))


def publish(event_id: int, by: User | None = None) -> Event:
    """A repeat changes nothing. It is logged if somebody did it."""
    with changing(event_id) as event:
        if event.status == Event.Status.DRAFT:
            if timetable.has_come(terms.closes_at(event)):
                raise NotAllowedError("Its registration would already be closed. Move the start.")
            later = event.opens_at is not None and event.opens_at > clock.now()
            transition(event, Event.Status.ANNOUNCED if later else Event.Status.OPEN)
            if by:
                log.record(event, by, "Published")
    return event


@transaction.atomic
def create_and_publish(director: User, **settings: Any) -> Event:
    """Leaves no draft behind if it cannot be published."""
    return publish(create(director=director, **settings).pk, director)


def move_start(event: Event, start: datetime) -> None:
    """Of one that is not stored yet. Its other times move with it."""
    shift = start.astimezone(UTC) - (event.starts_at or start).astimezone(UTC)
    for name in TIMES:
        moment = getattr(event, name)
        setattr(event, name, moment and moment.astimezone(UTC) + shift)
    event.starts_at = start.astimezone(UTC)


@transaction.atomic
def delete_draft(event_id: int) -> None:
    event = lock(event_id)
    if event.status != Event.Status.DRAFT:
        raise NotAllowedError("Only a draft can be deleted. Cancel the event instead.")
    event.delete()
    event.bracket.delete()


def copy(event: Event, **changes: Any) -> Event:
    """A draft like this one, in the first week whose registration has not closed."""
    settings = {name: getattr(event, name) for name in SETTINGS}
    settings["prizes"] = targets.prizes_brought_up(event)
    if event.season and event.season.ended_at:
        settings["season"] = None
    starts_at, closes_at = event.starts_at, terms.closes_at(event)
    if starts_at is None or closes_at is None:
        label = entropy.new_token()[:5]
    else:
        usual = _on_the_wall(starts_at, event.zone) - event.minutes_skipped * MINUTE
        for weeks in count(1):
            wanted = usual + weeks * WEEK
            shift = wanted.replace(tzinfo=event.zone).astimezone(UTC) - starts_at
            if closes_at + shift > clock.now():
                break
        # The other times keep their distance from the start, so no clock change can reorder them.
        for name in TIMES:
            moment = getattr(event, name)
            settings[name] = moment and moment.astimezone(UTC) + shift
        actual = _on_the_wall(settings["starts_at"], event.zone)
        settings["minutes_skipped"], label = (actual - wanted) // MINUTE, str(actual.date())
    return create(**settings | {"slug": free_slug(f"{event.name[:48]} {label}")} | changes)


def _on_the_wall(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.astimezone(zone).replace(tzinfo=None)


def open_successor(event: Event) -> None:
    """Publish the next Sit & Go (B5), or next week's event, with the same invitation."""
    repeats = event.sit_and_go or event.repeats_weekly
    if not repeats or Event.objects.filter(previous=event).exists():
        return
    try:
        with transaction.atomic():
            successor = copy(event, previous=event, invitation=event.invitation)
            if missed := targets.missed(successor):
                raise ValidationError(f"Its seats are in {missed[0]}, which it would come after.")
            publish(successor.pk)
    except ValidationError as error:
        # Those who have paid for this one still get to play.
        detail = " ".join(error.messages)
        log.record(event, None, "Could not open the next event", detail=detail)
