from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError
from django.db import InterfaceError, OperationalError

from bracket.models import Berth, Draw
from bracket.rounds import seating
from core.errors import NotAllowedError
from tables.models import Table
from tables.tasks import sweep_tables
from tests.support.events import (
    audit_problems,
    enter_all,
    enter_bots,
    funded_users,
    go_to,
    make_event,
    play,
    played_event,
    round_is,
)
from tournaments import tasks
from tournaments.entries import entering, situation
from tournaments.events import editing, terms
from tournaments.models import Event, Letter
from tournaments.running import lifecycle
from tournaments.running.locking import changing
from wallet import ledger
from wallet.models import Transaction
from wallet.play_money import STARTING_BALANCE

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("clock")]

LONDON = ZoneInfo("Europe/London")


def rows():
    return [list(model.objects.values()) for model in (Event, Table, Berth, Draw, Transaction)]


def sweep(event):
    tasks.sweep_events()
    event.refresh_from_db()
    return event.status


def test_each_step_comes_at_its_time_and_not_before(clock):
    event = make_event(opens_at=clock.now + timedelta(hours=1))
    with pytest.raises(NotAllowedError, match="not opened yet"):
        enter_bots(event, 2)
    times = [event.opens_at, event.starts_at - timedelta(minutes=5), event.starts_at]
    statuses = ["announced", "open", "closed", "running"]
    for moment, before, after in zip(times, statuses, statuses[1:], strict=False):
        clock.now = moment - timedelta(seconds=1)
        assert sweep(event) == before
        clock.now = moment
        assert sweep(event) == after
        if after == "open":
            enter_bots(event, 2)


def test_B1_the_plan_follows_the_field_until_registration_closes(clock):
    event = make_event()
    enter_bots(event, 6)
    assert [one.tables for one in terms.current_plan(event)] == [(6,)]
    enter_bots(event, 8)
    planned = terms.current_plan(event)
    assert [one.tables for one in planned] == [(4, 4), (6,)]
    go_to(event, clock, terms.closes_at(event))
    assert not Table.objects.exists()
    event.rules = {"table_size": 3}
    assert terms.current_plan(event) == planned


def test_B1_a_plan_that_does_not_fit_the_field_gives_way_to_the_default(clock):
    event = make_event(stages=[{"advance": 5}, {}])
    enter_bots(event, 8)
    go_to(event, clock, terms.closes_at(event))
    assert [one.advance for one in event.bracket.rounds.all()] == [3, 1]
    assert "5 cannot go on from a table of 4" in event.acts.get().detail


def test_every_step_run_again_changes_nothing(clock):
    def again(event):
        lifecycle.advance(event.pk)
        before = rows()
        lifecycle.advance(event.pk)
        assert rows() == before

    event = played_event(clock, 10, again, format="series", rules={"hands": 1})
    again(event)
    assert event.status == "finished"
    assert audit_problems() == []


def test_the_sweep_makes_up_for_every_lost_task(clock, monkeypatch):
    for module in ("running.locking", "receivers"):
        monkeypatch.setattr(f"tournaments.{module}.nudge", lambda *_: None)
    assert played_event(clock, 10, format="series", rules={"hands": 1}).status == "finished"


def test_a_late_task_takes_every_missed_step_but_leaves_time_to_watch_a_draw(clock):
    event = make_event(format="series", rules={"hands": 1})
    enter_bots(event, 10)
    go_to(event, clock, event.starts_at + timedelta(days=2))
    assert (event.status, Table.objects.count()) == ("running", 2)
    assert not Letter.objects.filter(kind="reminder").exists()
    play(event, clock, lambda: round_is(2, "next")(event))
    assert event.due_at == clock.now + timedelta(seconds=event.break_seconds)
    go_to(event, clock, event.due_at + timedelta(hours=1))
    assert Draw.objects.first().held_at == clock.now
    assert event.due_at == clock.now + timedelta(seconds=3 * 3 + 5)


@pytest.mark.parametrize(
    ("settings", "least"), [({"format": "elimination"}, 8), ({"min_entrants": 4}, 4)]
)
def test_B4_M6_too_small_a_field_is_cancelled_and_refunded(clock, settings, least):
    event, users = make_event(**settings), funded_users(least - 1)
    enter_all(event, users)
    go_to(event, clock, terms.closes_at(event))
    assert event.end_reason == f"It needed {least} players, and {least - 1} had entered."
    assert {ledger.wallet_balance(user) for user in users} == {STARTING_BALANCE}


@pytest.mark.parametrize(
    ("start", "following"),
    [
        (datetime(2030, 3, 24, 20, tzinfo=LONDON), datetime(2030, 3, 31, 19, tzinfo=UTC)),
        (datetime(2030, 10, 20, 20, tzinfo=LONDON), datetime(2030, 10, 27, 20, tzinfo=UTC)),
        # Half an hour before this start is a time that the clocks skip.
        (datetime(2030, 3, 24, 2, tzinfo=LONDON), datetime(2030, 3, 31, 1, tzinfo=UTC)),
    ],
)
def test_a_weekly_event_keeps_its_time_on_the_wall(clock, start, following):
    lead = timedelta(minutes=30)
    event = make_event(
        starts_at=start, closes_at=start - lead, time_zone=LONDON.key, repeats_weekly=True
    )
    go_to(event, clock, event.closes_at)
    successor = event.successor
    assert (successor.starts_at, successor.closes_at) == (following, following - lead)
    assert (successor.status, successor.entries.count()) == ("open", 0)


def test_an_event_plays_even_if_the_next_one_cannot_open(clock):
    event = make_event(repeats_weekly=True)
    enter_bots(event, 2)
    Event.objects.update(shares=[1])
    go_to(event, clock, event.starts_at)
    assert (event.status, event.acts.get().action) == ("running", "Could not open the next event")


def test_B5_a_sit_and_go_starts_with_its_last_seat_and_a_new_one_opens():
    event, (*early, last, late) = make_event(sit_and_go=True, capacity=6), funded_users(7)
    enter_all(event, early)
    assert sweep(event) == "open"
    entering.enter(event.pk, last)
    event.refresh_from_db()
    assert (event.status, Table.objects.count()) == ("running", 1)
    with pytest.raises(NotAllowedError, match="closed"):
        entering.enter(event.pk, late)
    assert entering.enter(event.successor.pk, late).position == 1
    assert event.successor.bracket.commitment != event.bracket.commitment


def test_B5_bots_fill_a_sit_and_go_only_once_somebody_has_waited(clock):
    event = make_event(sit_and_go=True, capacity=6, bots=6)
    clock.advance(3600)
    assert (sweep(event), event.entries.count()) == ("open", 0)
    enter_all(event, funded_users(1))
    clock.advance(12)
    assert (sweep(event), event.entries.count()) == ("running", 6)


def test_bots_stay_out_once_the_money_is_real(clock, settings):
    event = make_event(bots=6)
    settings.CUTCARD_CURRENCY = "EUR"
    go_to(event, clock, event.starts_at)
    assert (event.status, event.entries.count()) == ("cancelled", 0)
    with pytest.raises(ValidationError, match="Bots never"):
        make_event(bots=6)


def test_a_stuck_event_holds_up_no_other_and_is_tried_again(clock, monkeypatch):
    broken, sound = make_event(), make_event()
    for event in (broken, sound):
        enter_bots(event, 2)
    seat = seating.seat

    def fail_for_one(session, *rest, **options):
        if session.bracket_id == broken.bracket_id:
            raise KeyError("chips")
        return seat(session, *rest, **options)

    with monkeypatch.context() as patch:
        patch.setattr(seating, "seat", fail_for_one)
        clock.now = sound.starts_at
        assert sweep(sound) == "running"
        assert (sweep(broken), broken.error) == ("open", "KeyError")
    clock.advance(30)
    assert (sweep(broken), broken.error) == ("running", "")


@pytest.mark.parametrize("outage", [OperationalError, InterfaceError])
def test_an_event_is_not_stuck_because_the_database_was_away(clock, monkeypatch, outage):
    def fail(*args, **options):
        raise outage("the connection is closed")

    event = make_event()
    enter_bots(event, 2)
    clock.now = event.starts_at
    with monkeypatch.context() as patch:
        patch.setattr(seating, "seat", fail)
        with pytest.raises(outage):
            lifecycle.advance_or_mark_stuck(event.pk)
    assert (Event.objects.get().error, lifecycle.due_events()) == ("", [event.pk])
    assert sweep(event) == "running"


def test_a_change_to_a_stuck_event_does_not_hide_it_from_the_sweep(clock):
    event = played_event(clock, 2, round_is(1, "playing"))
    Event.objects.update(error="KeyError")
    entering.set_value(event.pk, event.entries.first().user, "luck")
    clock.advance(30)
    assert lifecycle.due_events() == [event.pk]


def test_a_paused_event_takes_in_results_and_goes_no_further(clock):
    event = played_event(clock, 8, round_is(1, "playing"), break_seconds=0)
    with changing(event.pk) as event:
        event.paused_at = clock.now
    sweep_tables()
    clock.advance(3600)
    assert (sweep(event), Table.objects.count()) == ("running", 2)
    winner = Berth.objects.filter(place=1).first().entrant.user
    assert situation.of_user(event, winner).where.state == "waiting"
    with changing(event.pk) as event:
        event.paused_at = None
    assert play(event, clock).status == "finished"


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"starts_at": None}, "starts_at"),
        ({"closes_at": datetime(2031, 1, 1, tzinfo=UTC)}, "closes_at"),
        ({"opens_at": datetime(2031, 1, 1, tzinfo=UTC)}, "opens_at"),
        ({"time_zone": "Mars/Olympus"}, "time_zone"),
        ({"sit_and_go": True, "capacity": 7}, "capacity"),
        ({"format": "elimination", "capacity": 7}, "capacity"),
        ({"capacity": 6, "min_entrants": 7}, "min_entrants"),
        ({"rules": {"power_chips": 1}}, "format"),
        ({"shares": [5_000, 4_000]}, "shares"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, field):
    with pytest.raises(ValidationError) as refusal:
        make_event(**settings)
    assert list(refusal.value.message_dict) == [field]


def test_an_event_whose_registration_would_be_over_is_not_published(clock):
    draft = editing.create(name="Late", format="cruise", starts_at=clock.now + timedelta(minutes=4))
    with pytest.raises(NotAllowedError, match="Move the start"):
        editing.publish(draft.pk)
