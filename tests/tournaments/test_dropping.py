"""Bans, self-exclusion and retiring, against an event that moves on."""

from datetime import timedelta

import pytest
from django.urls import reverse

from accounts import standing
from blackjack.table.state import Exit
from bracket.in_person.scoring import SeatScore
from bracket.in_person.sheets import OvertakenError
from bracket.models import Berth
from tables import opening
from tables.models import Table
from tests.support.desk import by_seat, match_of, member, play_round, room_event
from tests.support.events import audit_problems, enter_all, funded_users, go_to, make_event, play
from tests.support.people import make_staff
from tests.support.tables import roster_of
from tournaments.entries import entering
from tournaments.money import owing
from tournaments.running import lifecycle, scorekeeping
from tournaments.running.orders import giving
from wallet import ledger
from wallet.play_money import STARTING_BALANCE

pytestmark = pytest.mark.django_db

LEAVE = {
    "exclude": lambda event, user: standing.exclude(user, 30),
    "ban": lambda event, user: standing.ban(user, "Collusion", by=make_staff("Judge")),
    "retire": lambda event, user: entering.retire(event.pk, user),
}


def closed_event(clock, players, **settings):
    event, users = make_event(**settings), funded_users(players)
    enter_all(event, users)
    go_to(event, clock, event.starts_at - timedelta(minutes=5))
    assert event.status == "closed"
    return event, users


def spent(user):
    return STARTING_BALANCE - ledger.wallet_balance(user)


@pytest.mark.parametrize("way", LEAVE)
def test_somebody_who_has_left_is_not_seated_when_the_field_is_fixed_again(clock, way):
    event, (gone, refused, *others) = closed_event(clock, 5)
    LEAVE[way](event, gone)
    entry_id = entering.find(event, refused).pk
    giving.give("refuse", event.pk, member("Director"), {"reason": "No"}, entry_id=entry_id)
    go_to(event, clock, event.starts_at)
    seated = Berth.objects.filter(out="").values_list("entrant__user", flat=True)
    assert set(seated) == {user.pk for user in others}
    assert spent(gone) == (11_00 if way == "retire" else 0)
    assert audit_problems() == []


def test_an_exclusion_that_leaves_too_few_cancels_and_refunds_the_event(clock):
    event, users = closed_event(clock, 2)
    standing.exclude(users[0], 30)
    event.refresh_from_db()
    assert (event.status, list(map(spent, users))) == ("cancelled", [0, 0])


def test_a_bot_takes_the_seat_in_an_event_that_bots_fill(clock):
    event, users = closed_event(clock, 2, bots=2)
    standing.exclude(users[0], 30)
    go_to(event, clock, event.starts_at)
    assert (event.status, Berth.objects.filter(entrant__user__kind="bot").count()) == ("running", 1)


def test_the_page_says_beforehand_what_is_refunded_and_what_is_lost(client, clock):
    playing, [user, *_] = closed_event(clock, 3, name="Tonight")
    go_to(playing, clock, playing.starts_at)
    Table.objects.update(began_at=clock.now)
    enter_all(make_event(name="Tomorrow"), [user])
    client.force_login(user)
    told = [
        "Tonight is being played: the seat is given up, and the 11.00",
        "Tomorrow: the entry is withdrawn. 11.00",
    ]
    before = client.get(reverse("accounts:exclude")).text
    after = client.post(
        reverse("accounts:exclude"), {"days": 7, "understood": "on"}, follow=True
    ).text
    assert [[line in page for line in told] for page in (before, after)] == [[True] * 2] * 2
    assert (spent(user), entering.find(playing, user).entrant.withdrawn) == (11_00, True)


@pytest.mark.parametrize("dealing", [False, True])
def test_a_seat_in_a_room_is_refunded_until_it_is_dealt_to(clock, dealing):
    event = room_event(director := member("Director"), 4)
    if dealing:
        giving.give("start", event.pk, director, {})
    berth = Berth.objects.get(seat=4)
    standing.exclude(berth.entrant.user, 30)
    berth.refresh_from_db()
    assert berth.out == ("sat_out" if dealing else "no_show")
    sheet = [*by_seat(berth.match)[:3], SeatScore(4, 0, Exit(berth.out))]
    with pytest.raises(OvertakenError):  # A sheet that was opened earlier.
        scorekeeping.enter(event.pk, berth.match_id, 0, by_seat(berth.match), director)
    scorekeeping.enter(event.pk, berth.match_id, 1, sheet, director)
    lifecycle.advance(event.pk)
    assert event.entries.get(place=1).prize == (40_00 if dealing else 30_00)
    assert owing.of(berth.entrant.entry).cash == (0 if dealing else 11_00)
    assert audit_problems() == []


@pytest.mark.django_db(transaction=True)
def test_an_online_seat_is_refunded_while_its_table_gathers_and_the_event_still_ends(clock):
    event, [user] = make_event(bots=4, rules={"hands": 1}), funded_users(1)
    enter_all(event, [user])
    go_to(event, clock, event.starts_at)
    standing.exclude(user, 30)
    opening.begin_play(Table.objects.get().pk)
    clock.advance(30)  # The sweep leaves a new table to its players' process for a moment.
    play(event, clock)
    assert (event.status, spent(user), event.entries.get(place=1).prize) == ("finished", 0, 30_00)
    assert audit_problems() == []


def test_somebody_who_excluded_themselves_after_the_end_does_not_play_when_it_reopens(clock):
    event = room_event(director := member("Director"), 7)
    for _ in range(2):
        play_round(event, clock, director)
    match = match_of(event, 1)
    loser = match.berths.get(seat=4).entrant
    standing.exclude(loser.user, 30)
    sheet = (match.pk, match.version, by_seat(match, 4), director)
    preview = scorekeeping.preview_correction(event, *sheet)
    scorekeeping.correct(event.pk, *sheet, reason="Miscounted", agreed=preview)
    assert loser.berths.get(round__is_final=True).out == "no_show"


def test_a_disqualified_player_gets_no_refund_by_excluding_themselves(clock):
    event, [user, *_] = closed_event(clock, 3)
    go_to(event, clock, event.starts_at)
    entry_id = entering.find(event, user).pk
    giving.give("disqualify", event.pk, member("Director"), {"reason": "No"}, entry_id=entry_id)
    standing.exclude(user, 1)
    assert (spent(user), entering.find(event, user).status) == (11_00, "entered")


def test_an_exclusion_does_not_rewrite_how_somebody_went_out(clock):
    event = room_event(director := member("Director"), 3)
    match = match_of(event, 1)
    count = [SeatScore(1, 1000), SeatScore(2, 900), SeatScore(3, 0, Exit.NO_SHOW)]
    scorekeeping.enter(event.pk, match.pk, match.version, count, director, after_hand=5)
    entrant = match.berths.get(seat=3).entrant
    standing.exclude(entrant.user, 30)
    assert event.judge().of_entrant(entrant.pk).note == "no-show"


def test_a_seat_says_that_it_is_lost_even_after_the_ban_is_lifted(clock):
    event, [user, *_] = closed_event(clock, 3)
    go_to(event, clock, event.starts_at)
    opening.begin_play(table_id := Table.objects.get().pk)
    standing.ban(user, "A mistake", by=(judge := make_staff("Judge")))
    standing.lift_ban(user, by=judge)
    assert roster_of(table_id).notices_for(user.pk).removal["kind"] == "barred"
