import pytest

from bracket.models import Berth, Draw
from bracket.rounds import draws
from core.errors import NotAllowedError
from tables import control, sweep
from tables.models import Seat, Table
from tests.support.events import (
    audit_problems,
    enter_bots,
    make_event,
    play,
    played_event,
    pool_balance,
    round_is,
)
from tournaments.entries import entering
from tournaments.models import Event
from tournaments.money import add_ons
from tournaments.running import endings, event_tables
from tournaments.running.locking import changing
from wallet import ledger, play_money

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("clock")]


def end(event, how):
    with changing(event.pk) as event:
        how(event, "The power is out.")
    assert pool_balance(event) == 0
    assert audit_problems() == []
    assert not event_tables.open_tables(event)
    return event


def prizes_of(event):
    return list(event.entries.order_by("place", "position").values_list("place", "prize"))


def buy_add_on(event, user, number):
    play_money.grant(user, 5_00, f"add-on:{user.pk}:{number}")
    add_ons.buy(event.pk, user, number)


@pytest.mark.parametrize(("guarantee", "house"), [(100_00, 6_00 - 40_00), (50_00, 6_00)])
def test_M2_the_house_makes_up_a_guarantee(clock, guarantee, house):
    event = played_event(clock, 6, guarantee=guarantee)
    assert sum(prize for _, prize in prizes_of(event)) == max(guarantee, 60_00)
    assert (ledger.balance(ledger.house_account()), pool_balance(event)) == (house, 0)


def test_M3_shares_lock_when_play_starts(clock):
    event = played_event(clock, 2, round_is(1, "playing"), shares=[6_000, 4_000])
    Event.objects.update(shares=[10_000])
    assert prizes_of(play(event, clock)) == [(1, 12_00), (2, 8_00)]


def test_M5_the_add_on_is_sold_once_before_each_round_and_pays_the_dealers(clock):
    event = make_event()
    users = [entry.user for entry in enter_bots(event, 8)]
    for _ in range(2):
        buy_add_on(event, users[0], 1)
    play(event, clock, lambda: round_is(1, "playing")(event))
    for number in (1, 2):
        with pytest.raises(NotAllowedError, match="not on offer"):
            buy_add_on(event, users[1], number)
    play(event, clock, lambda: round_is(2, "next")(event))
    winner, loser = (Berth.objects.filter(goes=goes).first().entrant.user for goes in ("on", ""))
    buy_add_on(event, winner, 2)
    with pytest.raises(NotAllowedError, match="not on offer"):
        buy_add_on(event, loser, 2)
    play(event, clock)
    richer = Seat.objects.filter(chips=600).values_list("table__match__round__number", "user")
    assert sorted(richer) == [(1, users[0].pk), (2, winner.pk)]
    assert ledger.balance(ledger.dealers_account()) == 10_00
    assert sum(prize for _, prize in prizes_of(event)) == 80_00


def test_M5_ticket_holders_may_buy_it_and_are_refunded_if_not_drawn(clock):
    event = played_event(clock, 8, round_is(2, "next"), stages=[{}, {"drawn": 1}])
    for berth in Berth.objects.filter(tickets__gt=0):
        buy_add_on(event, berth.entrant.user, 2)
    assert ledger.balance(ledger.dealers_account()) == 6 * 5_00
    play(event, clock)
    assert Seat.objects.get(chips=600).entrant == draws.winners(Draw.objects.get())[0].id
    assert ledger.balance(ledger.dealers_account()) == 5_00


def test_M6_cancelling_in_play_refunds_every_buy_in_fee_and_add_on(clock):
    event = played_event(clock, 8, round_is(2, "next"), guarantee=500_00)
    winner = Berth.objects.filter(goes="on").first().entrant.user
    buy_add_on(event, winner, 2)
    play(event, clock, lambda: round_is(2, "playing")(event))
    for _ in range(2):
        end(event, endings.cancel)
    for entry in event.entries.all():
        assert ledger.wallet_balance(entry.user) == play_money.STARTING_BALANCE + 11_00 + (
            5_00 if entry.user == winner else 0
        )


def test_M6_the_pool_is_shared_only_once_a_round_has_ended(clock):
    event = played_event(clock, 8, round_is(1, "playing"))
    with pytest.raises(NotAllowedError, match="once a round has ended"):
        end(event, endings.share_pool)


def test_M6_sharing_in_the_break_puts_all_who_go_on_in_first_place(clock):
    event = played_event(clock, 8, round_is(2, "next"))
    entering.retire(event.pk, Berth.objects.filter(goes="on").first().entrant.user)
    assert prizes_of(end(event, endings.share_pool)) == [(1, 16_00)] * 5 + [(6, 0), (7, 0), (7, 0)]


def test_M6_sharing_during_wildcard_games_counts_those_who_wait(clock):
    event = played_event(clock, 10, round_is(2, "playing"), format="series")
    assert [place for place, _ in prizes_of(end(event, endings.share_pool))].count(1) == 7


def test_M6_B9_one_who_gave_up_at_an_abandoned_table_ranks_last(clock, monkeypatch):
    event = played_event(clock, 8, round_is(2, "playing"))
    monkeypatch.setattr(sweep, "MOST_STEPS_AT_ONCE", 3)
    sweep.sweep()
    quitter = Table.objects.last().seats.first()
    control.disqualify(quitter.table_id, quitter.user_id)
    assert prizes_of(end(event, endings.share_pool))[:6] == [(1, 16_00)] * 5 + [(6, 0)]
    assert event.entries.get(user=quitter.user).place == 8
