"""Further attempts at the first round, and what is sold with them."""

import pytest

from bracket.models import Berth
from core.errors import NotAllowedError
from tests.support.evenings import Evening
from tests.support.events import enter_all, funded_users, go_to, make_event, play
from tournaments.entries import entering, reentering
from tournaments.events import terms
from tournaments.money import add_ons, cash, owing, prize_pool
from tournaments.running import dropping
from wallet import ledger, spending

REBUYS = {
    "sessions": "as_they_fill",
    "tables_at_once": 1,
    "reentry": {"attempts": 3, "buy_in": 4_00, "fee": 1_00},
    "stages": [{"advance": 2}, {"auto": True}, {}],
}


def after_the_first_heat(clock, guests=6, **settings):
    """Guests 1 and 2 have gone on."""
    room = Evening(clock, guests, **REBUYS | settings)
    room.order("start")
    room.post(room.open_matches()[0])
    return room


def test_e2_a_reentry_has_its_own_price_and_the_limit_holds(clock):
    room = after_the_first_heat(clock)
    for _ in range(2):
        for guest in (6, 5, 4):
            if reentering.offer(room.event, room.entry(guest)):
                room.rebuy(guest)
        room.sell(), room.sell()
        room.order("start")
        room.post(room.open_matches()[0], {4: 10, 5: 20, 6: 30})
    with pytest.raises(NotAllowedError, match="The limit is 3 attempts"):
        room.rebuy(6)
    assert [one.price for one in room.entry(6).attempts.order_by("number")] == [10_00, 5_00, 5_00]
    assert prize_pool.pool(room.event) == 10 * 10_00 + 6 * 4_00


def test_e2_one_attempt_at_a_time_and_none_for_somebody_who_has_gone_on(clock):
    room = after_the_first_heat(clock, 12)
    room.rebuy(3)
    for guest, reason in [
        (1, "a seat in a later round"),
        (3, "attempt waiting"),
        (7, "still in play"),
    ]:
        with pytest.raises(NotAllowedError, match=reason):
            room.rebuy(guest)
    room.post(room.open_matches()[0], {7: 0}, after_hand=4)
    assert room.rebuy(7).number == 2


def test_a_second_press_buys_nothing_more(clock):
    room = after_the_first_heat(clock)
    first = room.rebuy(3)
    assert reentering.buy(room.event.pk, room.entry(3).user, 2, cashier=room.director) == first
    assert terms.attempts_sold(room.event) == 7


def test_e2_capacity_counts_attempts_and_first_attempts_go_before_reentries(clock):
    room = after_the_first_heat(clock, 12, capacity=14)
    room.rebuy(3), room.rebuy(4)
    with pytest.raises(NotAllowedError, match="No seat is left"):
        room.rebuy(5)
    room.sell()
    assert [room.entry(one).attempts.count() for one in (3, 4)] == [2, 1]
    assert owing.of(room.entry(4)).cash == 5_00
    room.sell()
    with pytest.raises(NotAllowedError, match="full"):
        room.sell()
    assert terms.attempts_sold(room.event) == 14


def test_e2_a_session_may_be_kept_for_either_kind(clock):
    kinds = ["anyone", "first_attempts", "reentries"]
    fixed = [{"minutes": 30 * index, "for": kind} for index, kind in enumerate(kinds)]
    room = after_the_first_heat(clock, sessions=fixed)
    with pytest.raises(NotAllowedError, match="Session 2 is kept for first attempts"):
        room.rebuy(3, session=2)
    with pytest.raises(NotAllowedError, match="Session 3 is kept for re-entries"):
        room.sell(session=3)
    room.rebuy(3)
    assert [room.entry(3).entrant.session.number, room.sell().entrant.session.number] == [3, 2]


def test_a_reentry_is_refunded_if_a_correction_sends_its_buyer_on(clock):
    room = after_the_first_heat(clock)
    room.rebuy(3)
    room.correct(room.session(1).matches.get(), {3: 900})
    assert (room.entry(3).attempts.count(), owing.of(room.entry(3)).cash) == (1, 5_00)
    assert room.rebuy(2).number == 2


def test_e6_nobody_holds_two_seats_and_the_next_placed_moves_up(clock):
    room = after_the_first_heat(clock)
    for guest in (3, 4, 5, 6):
        room.rebuy(guest)
    room.order("end-sales")
    room.play_tables()
    room.end_break()
    assert sorted(room.guests_at(room.open_matches()[0])) == [1, 2, 3, 4]
    room.correct(room.session(1).matches.get(), {3: 900})
    assert sorted(room.guests_at(room.open_matches()[0])) == [1, 3, 4, 5]


def test_a_persons_best_attempt_gives_their_place(clock):
    room = after_the_first_heat(clock)
    for guest in (3, 4, 5, 6):
        room.rebuy(guest)
    room.order("end-sales")
    room.play_tables({3: 10, 4: 20})
    room.play_to_the_end()
    assert [room.entry(one).place for one in (3, 4)] == [5, 5]


def test_e15_an_extra_is_sold_once_for_each_attempt_and_adds_to_its_pot(clock):
    extras = [
        {"name": "50 more", "price": 3_00, "to": "pool", "chips": 50},
        {"name": "Mulligan", "price": 2_00},
    ]
    room = after_the_first_heat(clock, extras=extras)
    room.rebuy(3)
    entry, sell = room.entry(3), {"by": room.director, "attempt": 2}
    cash.sell_add_on(room.event.pk, entry.pk, 1, extra=1, **sell)
    cash.sell_add_on(room.event.pk, entry.pk, 1, extra=2, **sell)
    with pytest.raises(NotAllowedError, match="Already sold"):
        cash.sell_add_on(room.event.pk, entry.pk, 1, extra=1, **sell)
    assert [one.name for one in add_ons.offers(room.event, entry)] == ["Add-on"]
    room.order("start")
    assert list(
        Berth.objects.filter(entrant=entry.entrant).order_by("pk").values_list("chips", flat=True)
    ) == [500, 550]
    assert prize_pool.pool(room.event) == 60_00 + 4_00 + 3_00


def test_an_extra_for_the_pool_that_is_never_used_is_refunded_and_not_paid_out(clock):
    extras = [{"name": "50 more", "price": 3_00, "to": "pool", "chips": 50}]
    room = Evening(clock, 6, extras=extras)
    absent = room.sell(check_in=False)
    cash.sell_add_on(room.event.pk, absent.pk, 1, extra=1, by=room.director)
    room.order("start")
    room.play_to_the_end()
    assert sum(room.event.entries.values_list("prize", flat=True)) == 70_00
    assert owing.of(absent).cash == 3_00


def test_cancelling_refunds_every_attempt(clock):
    room = after_the_first_heat(clock)
    room.rebuy(3)
    room.order("cancel")
    assert owing.of(room.entry(3)).cash == 15_00


@pytest.fixture
def out_online(transactional_db, clock):
    """Six people who never came to their heat, with sales still open."""
    event, users = make_event(**REBUYS, sales_minutes=600, rules={"hands": 6}), funded_users(6)
    enter_all(event, users)
    go_to(event, clock, event.starts_at)
    play(event, clock, Berth.objects.filter(match__finished=True).exists)
    return event, users[0]


def test_a_spending_limit_covers_a_reentry(out_online):
    event, user = out_online
    spending.set_limit(user, 15_00, 7)
    with pytest.raises(NotAllowedError, match="spending limit"):
        reentering.buy(event.pk, user, 2)
    assert entering.find(event, user).attempts.count() == 1


def test_a_waiting_reentry_can_be_withdrawn_once(out_online):
    event, user = out_online
    before = ledger.wallet_balance(user)
    reentering.buy(event.pk, user, 2)
    assert [entering.withdraw(event.pk, user, attempt=2).total for _ in range(2)] == [5_00, 0]
    assert (ledger.wallet_balance(user), entering.find(event, user).status) == (before, "entered")


def test_self_exclusion_refunds_a_waiting_reentry_and_stops_the_next(out_online, clock):
    event, user = out_online
    before = ledger.wallet_balance(user)
    reentering.buy(event.pk, user, 2)
    dropping.drop_from_all(user)
    assert ledger.wallet_balance(user) == before
    with pytest.raises(NotAllowedError, match="left the event"):
        reentering.buy(event.pk, user, 2)
