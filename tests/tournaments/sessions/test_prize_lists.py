"""The pool, prize lists and items."""

import pytest

from bracket.in_person.sheets import TieError
from bracket.models import Lot
from core.errors import AlreadyDoneError
from tests.support.desk import desk_url
from tests.support.evenings import Evening
from tournaments.models import Item
from tournaments.money import items, payments, prize_pool
from wallet import ledger


def finished(clock, places, guests=6, stacks=None, **settings):
    room = Evening(clock, guests, prizes=[{"places": places}], **settings)
    room.order("start")
    room.play_tables(stacks)
    room.play_to_the_end()
    return room


def prizes(room, guests=3):
    return [room.entry(one).prize for one in range(1, guests + 1)]


def held_by(room, who):
    return ledger.balance(payments.account_for(room.event, who))


def won():
    return list(Item.objects.values_list("entry__user__name", "description", "owed_back"))


def test_e9_the_house_adds_to_the_pool_and_the_fee_goes_to_the_charity(clock):
    places = [{"amount": 10_00, "share": 7500}, {"share": 2500}]
    room = finished(clock, places, added=30_00, fee=2_00, fee_to="charity")
    assert (prize_pool.pool(room.event), prizes(room)) == (90_00, [70_00, 20_00, 0])
    assert (held_by(room, "charity"), held_by(room, "house")) == (12_00, -30_00)


def test_e10_the_house_makes_up_fixed_prizes_that_the_pool_cannot_pay(clock):
    room = finished(clock, [{"amount": 70_00}, {"amount": 20_00}])
    assert (prizes(room), held_by(room, "house")) == ([70_00, 20_00, 0], -30_00)


def test_e10_with_no_shares_the_rest_goes_where_the_fee_goes(clock):
    room = finished(clock, [{"amount": 25_00}], fee_to="dealers")
    assert (prizes(room), held_by(room, "dealers")) == ([25_00, 0, 0], 35_00)


def test_the_rest_comes_back_to_the_pool_when_play_is_reopened_and_cancelled(clock):
    room = finished(clock, [{"amount": 25_00, "item": "A cup"}], 12, added=5_00, stages=[{}, {}])
    room.correct(room.entry(12).entrant.berths.get().match, {12: 900})
    assert (room.event.status, won()) == ("running", [])
    room.order("cancel")
    assert (held_by(room, "house"), held_by(room, "pool")) == (0, 0)


@pytest.mark.parametrize(("guests", "expected"), [(5, [50_00, 0]), (6, [45_00, 15_00])])
def test_e10_the_list_depends_on_the_field_and_first_place_takes_the_rounding(
    clock, guests, expected
):
    lists = [
        {"from": 6, "places": [{"share": 7000}, {"share": 3000}]},
        {"places": [{"share": 10_000}]},
    ]
    room = Evening(clock, guests, prizes=lists, round_prizes_to=5_00)
    room.order("start")
    room.play_to_the_end()
    assert prizes(room, 2) == expected


def test_e10_an_item_is_handed_over_once_and_is_owed_back_after_a_correction(clock):
    room = finished(clock, [{"item": "A watch", "value": 99_00}], top_score_item="Champagne")
    assert won() == [("Guest 1", "Champagne", False), ("Guest 1", "A watch", False)]
    watch = Item.objects.get(place=1)
    items.hand_over(room.event.pk, watch.pk, by=room.director)
    with pytest.raises(AlreadyDoneError, match="Director"):
        items.hand_over(room.event.pk, watch.pk, by=room.director)
    room.correct(room.session(1).matches.get(), {2: 900})
    assert set(won()) == {
        ("Guest 1", "A watch", True),
        ("Guest 2", "A watch", False),
        ("Guest 2", "Champagne", False),
    }
    items.take_back(room.event.pk, watch.pk, by=room.director)
    assert len(won()) == 2


def test_e11_at_the_last_table_a_tie_between_different_items_is_played_off(clock):
    places = [{"item": "Gold"}, {"item": "Silver", "count": 2}, {"item": "Bronze"}]
    room = Evening(clock, 6, prizes=[{"places": places}])
    room.order("start")
    [final] = room.open_matches()
    with pytest.raises(TieError):
        room.post(final, {1: 900, 2: 800, 3: 700, 4: 700})
    room.post(final, {1: 900, 2: 800, 3: 800})
    assert [one[1] for one in won()] == ["Gold", "Silver", "Silver", "Bronze"]
    assert not Lot.objects.exists()


def test_e11_elsewhere_it_goes_to_the_larger_stack_and_then_to_a_lot(clock):
    places = [{"item": "Cup", "count": 2}, {"item": "Cap"}]
    room = Evening(clock, 12, prizes=[{"places": places}], stages=[{}, {}])
    room.order("start")
    left, right = room.open_matches()
    (a, b, *_), (c, d, *_) = room.guests_at(left), room.guests_at(right)
    room.play_tables({a: 900, b: 700, c: 900, d: 705})
    room.play_to_the_end()
    assert (won()[2][0], Lot.objects.exists()) == (f"Guest {d}", False)
    room.correct(right, {c: 900, d: 700})
    assert won()[2][0] == f"Guest {Lot.objects.get(label='items').rows[2][0]}"


def test_the_prize_sheet_gives_a_seat_to_just_one_of_those_who_share_its_place(clock, client):
    places = [{"share": 10_000, "seat_in": "finale"}]
    room = finished(clock, places, stacks={1: 900, 2: 900}, stages=[{"leaders": 2}])
    client.force_login(room.director)
    assert client.get(desk_url("print_prizes", room.event)).text.count("A seat in finale") == 1
