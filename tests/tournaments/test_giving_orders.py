"""An order's checks hold for any caller, and not only for the page that asks for it."""

from uuid import uuid4

import pytest
from django.core.exceptions import ObjectDoesNotExist

from blackjack.table.state import Exit
from bracket.in_person.scoring import SeatScore
from bracket.planning.plans import Stage
from core.errors import NotAllowedError
from tests.support.desk import desk_url, match_of, member, play_round, room_event
from tournaments.events import changes
from tournaments.running import scorekeeping
from tournaments.running.orders import giving
from wallet.models import Transaction

pytestmark = pytest.mark.django_db

REASON = {"reason": "Because"}


@pytest.fixture
def director(clock):
    return member("Director")


@pytest.mark.parametrize(
    ("started", "name", "refusal"),
    [
        (True, "refuse", "Play has begun"),
        (True, "resume", "not paused"),
        (True, "share", "once a round has ended"),
        (True, "delay", "Only a break"),
        (False, "disqualify", "Play has not begun"),
        (False, "pause", "Only a running event"),
    ],
)
def test_an_order_at_the_wrong_time_changes_nothing(director, started, name, refusal):
    event = room_event(director, 4, start=started)
    entry, before = event.entries.first(), (Transaction.objects.count(), event.acts.count())
    with pytest.raises(NotAllowedError, match=refusal):
        giving.give(name, event.pk, director, REASON | {"minutes": 5}, entry_id=entry.pk)
    entry.refresh_from_db()
    assert entry.status == "entered"
    assert (Transaction.objects.count(), event.acts.count()) == before


@pytest.mark.parametrize(
    ("name", "answers", "seen"),
    [
        ("cancel", {}, None),
        ("cancel", {"reason": "x" * 501}, None),
        ("cancel", REASON, "what it did earlier"),
        ("delay", {"minutes": -5}, None),
    ],
)
def test_an_order_needs_its_answers_and_does_only_what_was_shown(director, name, answers, seen):
    event = room_event(director, 4, start=False)
    starts_at = event.starts_at
    with pytest.raises(giving.UnconfirmedError):
        giving.give(name, event.pk, director, answers, seen=seen)
    event.refresh_from_db()
    assert (event.status, event.starts_at, event.acts.count()) == ("open", starts_at, 0)


def test_an_order_is_carried_out_and_logged_once(director):
    event, token = room_event(director, 4, start=False), uuid4()
    entry = event.entries.first()
    given = [
        giving.give("refuse", event.pk, director, REASON, entry_id=entry.pk, token=token)
        for _ in range(2)
    ]
    assert [order and order.logged_as for order in given] == ["Refused an entry", None]
    assert list(event.acts.values_list("by", "player", "reason")) == [
        (director.pk, entry.user_id, "Because")
    ]


def test_an_order_cannot_reach_another_events_entry(director):
    event, other = room_event(director, 2, start=False), room_event(director, 2, start=False)
    with pytest.raises(ObjectDoesNotExist):
        giving.give("refuse", event.pk, director, REASON, entry_id=other.entries.first().pk)


def test_an_announcement_is_on_every_public_page_until_the_event_ends(client, director, clock):
    event = room_event(director, 3)
    giving.give("announce", event.pk, director, {"text": "Back at nine"})
    pages = [event.get_absolute_url() + page for page in ("", "bracket/", "screen/", "standings/")]
    assert all("Back at nine" in client.get(page).text for page in pages)
    play_round(event, clock, director)
    assert not any("Back at nine" in client.get(page).text for page in pages)


def test_the_director_is_reminded_to_disqualify_somebody_who_left_the_table(client, director):
    event = room_event(director, 3)
    match = match_of(event, 1)
    count = [SeatScore(1, 1000), SeatScore(2, 900), SeatScore(3, 800, Exit.SAT_OUT, 2)]
    scorekeeping.enter(event.pk, match.pk, match.version, count, director, after_hand=5)
    entry = event.entries.get(entrant__berths__seat=3)
    client.force_login(director)
    assert f"under Players: {entry.user}." in client.get(desk_url("control", event)).text
    giving.give("disqualify", event.pk, director, REASON, entry_id=entry.pk)
    assert "yours to disqualify" not in client.get(desk_url("control", event)).text


def test_a_change_of_plan_is_logged_in_words(director):
    event = room_event(director, 3, start=False)
    stages = [Stage(2, rules={"hands": 9})._asdict(), Stage(seats=6, fill="best").as_json()]
    changes.save_plan(event.pk, stages, director, replaces=changes.plan_version([]))
    assert event.acts.get().detail == (
        "stages: usual → (2 on from each table, hands 9) "
        "then (final, filled to 6 by the best stacks)"
    )
