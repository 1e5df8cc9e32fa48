"""Sample events. Each has a fixed slug, so loading them again adds nothing twice."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from random import Random
from typing import Any
from uuid import uuid4

from django.test import override_settings

from accounts.models import User
from bracket.models import Match
from core import clock
from tournaments.entries import applicants, entering, registering
from tournaments.events import editing, structure
from tournaments.imports.reading.people import Person
from tournaments.models import Event, Season
from tournaments.running import lifecycle, rehearsal, simulation
from tournaments.running.locking import changing
from wallet.money import is_play_money, to_minor

STAFF_EMAIL = "director@example.com"

_SIT_AND_GOS = (
    ("elimination", 7),
    ("elimination", 14),
    ("elimination", 21),
    ("cruise", 6),
    ("series", 5),
)
# For each format: its finished, running and upcoming event, each with a name and a field.
_SCHEDULED = {
    "cruise": (("Harbour Classic", 12), ("Captain's Cup", 18), ("Sunset Deck Weekly", 23)),
    "elimination": (("Last One Standing", 14), ("Sudden Death Open", 21), ("Night Shift", 27)),
    "series": (("Spring Series", 20), ("Championship Series", 40), ("Second Chance Special", 40)),
}
_UPCOMING_IN = {
    "series": timedelta(minutes=20),
    "elimination": timedelta(hours=3),
    "cruise": timedelta(days=2),
}
_REGULARS = [f"Regular {number}" for number in range(1, 9)]
_EVENING_BEGAN = timedelta(minutes=45)


def staff_user(password: str) -> User:
    user = User.objects.filter(email=STAFF_EMAIL).first()
    born = date(1980, 1, 1)
    return user or User.objects.create_superuser(STAFF_EMAIL, "Demo Director", born, password)


def load(staff: User) -> None:
    # A director cannot play, so the online events get one of their own and the staff login can.
    house, _ = User.objects.get_or_create(name="The House", kind=User.Kind.WALK_IN, is_active=False)
    # With a real currency, only free events may have bots.
    price = {"buy_in": to_minor(10), "fee": to_minor(1)} if is_play_money() else {}
    wanted: dict[str, Callable[..., object]] = {}
    for stage, make in enumerate((_finished, _running, _upcoming)):
        for name, row in _SCHEDULED.items():
            title, field = row[stage]
            slug = f"demo-{name}-{make.__name__.strip('_')}"
            wanted[slug] = partial(make, field, name=title, format=name, director=house, **price)
    for name, seats in _SIT_AND_GOS:
        wanted[f"demo-{name}-{seats}"] = partial(
            _sit_and_go, seats, format=name, director=house, **price
        )
    wanted["demo-in-person"] = partial(_in_person, director=staff)
    wanted["demo-evening"] = partial(_evening, staff)
    wanted["demo-league-final"] = partial(_season, staff)
    existing = set(Event.objects.filter(slug__in=wanted).values_list("slug", flat=True))
    with simulation.tasks_run_at_once():
        for slug, make_event in wanted.items():
            if slug not in existing:
                make_event(slug=slug)


def _finished(field: int, **settings: Any) -> None:
    with override_settings(CUTCARD_PACE=0), clock.manual(clock.after(-24 * 3600)) as time:
        event = simulation.open_with_bots(field, starts_at=clock.after(3600), **settings)
        simulation.play_until(event, time)


def _running(field: int, **settings: Any) -> None:
    settings["show_chances"] = settings["format"] == "cruise"
    with clock.manual(clock.after(-600)):
        event = simulation.open_with_bots(field, starts_at=clock.after(600), **settings)
    lifecycle.advance(event.pk)


def _upcoming(field: int, **settings: Any) -> None:
    start = (clock.now() + _UPCOMING_IN[settings["format"]]).replace(second=0, microsecond=0)
    settings |= {"starts_at": start, "closes_at": start - timedelta(minutes=1)}
    simulation.open_with_bots(field // 2, bots=field, repeats_weekly=True, **settings)


def _sit_and_go(seats: int, **settings: Any) -> None:
    name = f"{settings['format'].title()} Sit & Go, {seats} players"
    event = editing.create(
        name=name, sit_and_go=True, capacity=seats, bots=seats, break_seconds=20, **settings
    )
    editing.publish(event.pk)


def _in_person(**settings: Any) -> None:
    # A year away, so that it stays open for entries. Its director can start it at any time.
    start = clock.after(365 * 24 * 3600).replace(hour=19, minute=0, second=0, microsecond=0)
    event = editing.create(
        name="Card Room Evening",
        format="cruise",
        in_person=True,
        venue="The card room, deck 5",
        starts_at=start,
        buy_in=to_minor(20),
        fee=to_minor(2),
        show_chances=True,
        **settings,
    )
    editing.publish(event.pk)


def _evening(director: User, **settings: Any) -> None:
    """Four heats are played, two are being dealt, and sales go on for some hours."""
    with clock.manual(clock.after(-_EVENING_BEGAN.total_seconds() - 60)) as time:
        event = editing.create_and_publish(
            director,
            name="Best Five and a Draw",
            format="cruise",
            in_person=True,
            venue="The card room, deck 5",
            starts_at=clock.after(60),
            rules={"hands": 12, "count_after": [], "long_hands": [], "minutes": 20},
            expected_entries=50,
            buy_in=to_minor(25),
            reentry={"attempts": None, "buy_in": to_minor(10), "fee": 0},
            tables_at_once=2,
            sessions=structure.AS_THEY_FILL,
            sales_minutes=240,
            stages=[{"leaders": 5}, {"seats": 6, "tickets": "attempt"}],
            shares=[5000, 3000, 2000],
            round_prizes_to=to_minor(5),
            top_score_item="A bottle of champagne",
            **settings,
        )
        for number in range(1, 31):
            guest = Person(f"Guest {number}", None, date(1980, 1, 1))
            registering.register_walk_in(event.pk, guest, by=director, token=uuid4())
        cast = rehearsal.Cast(director, Random(1), cashier=director)
        dealt = Match.objects.filter(round__bracket=event.bracket_id, session__status="started")
        simulation.play_until(event, time, lambda: dealt.count() >= 6, cast)


def _season(director: User, slug: str) -> None:
    """Three weeks are played and a fourth is open. Each week's winner has a seat in the final."""
    room: dict[str, Any] = {"format": "cruise", "in_person": True, "venue": "The card room, deck 5"}
    week = timedelta(weeks=1).total_seconds()
    final = editing.create_and_publish(
        director,
        name="League Final",
        slug=slug,
        starts_at=clock.after(52 * week).replace(hour=19, minute=0, second=0, microsecond=0),
        buy_in=to_minor(40),
        **room,
    )
    season, _ = Season.objects.get_or_create(
        slug="demo-league",
        defaults={
            "name": "Card Room League",
            "points": "10, 7, 5, 3, 2, 1",
            "best": 2,
            "final": final,
            "seats": 3,
        },
    )
    dice, cast = Random(1), rehearsal.Cast(director, Random(1))
    regulars = [User.objects.create_user(None, name, None, kind="walk_in") for name in _REGULARS]
    with clock.manual(clock.after(-2.5 * week)) as time:
        event = editing.create_and_publish(
            director,
            name="League Night",
            starts_at=clock.after(24 * 3600).replace(hour=19, minute=0, second=0, microsecond=0),
            repeats_weekly=True,
            season=season,
            buy_in=to_minor(20),
            prizes=[{"places": [{"seat_in": slug}, {"share": 6000}, {"share": 4000}]}],
            **room,
        )
        for _ in range(3):
            here = applicants.of(dice.sample(regulars, 6))
            with changing(event.pk) as event:
                admissions = [entering.Admission(one, None, checked_in=True) for one in here]
                entering.admit(event, admissions, cashier=director)
            simulation.play_until(event, time, people=cast)
            event = Event.objects.get(previous=event)
