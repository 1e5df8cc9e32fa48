"""Reserve now, pay at the door (E13)."""

import pytest
from django.test import Client

from core.errors import NotAllowedError
from tests.support.desk import desk_url, hidden_fields, member
from tests.support.evenings import Evening
from tests.support.events import audit_problems, funded_users, make_event
from tests.tournaments.desk.front.conftest import Desk, words
from tournaments.entries import entering, news, reservations
from tournaments.models import Letter
from tournaments.money import prize_pool, till
from wallet import ledger
from wallet.play_money import STARTING_BALANCE

pytestmark = pytest.mark.django_db
PRICE = {"buy_in": 20_00, "fee": 5_00}


def reserve(room, **choices):
    (user,) = funded_users(1)
    return entering.enter(room.event.pk, user, reserve=True, **choices)


def status(entry):
    entry.refresh_from_db()
    return entry.status


def test_an_empty_wallet_is_offered_a_reservation_and_not_a_purchase(clock, client):
    event = Evening(clock, buy_in=2 * STARTING_BALANCE).event
    client.force_login(user := funded_users(1)[0])
    page = words(client.get(address := event.get_absolute_url()))
    assert "Reserve a seat" in page
    assert "Enter for" not in page

    page = words(client.post(f"{address}enter/", {"reserve": ""}, follow=True))
    assert "Your seat is reserved" in page
    assert "Pay now" not in page
    assert (ledger.wallet_balance(user), prize_pool.pool(event)) == (STARTING_BALANCE, 0)
    assert prize_pool.pool_for(event, 4) == 8 * STARTING_BALANCE
    assert "You have withdrawn." in words(client.post(f"{address}withdraw/", follow=True))


@pytest.mark.parametrize("settings", [{}, {"in_person": True, "reservations": False}])
def test_only_a_room_that_allows_it_takes_reservations(clock, settings):
    event = make_event(**settings)
    with pytest.raises(NotAllowedError, match="takes no reservations"):
        entering.enter(event.pk, funded_users(1)[0], reserve=True)


def test_the_desk_takes_payment_once_and_only_then_checks_in(clock, client):
    room = Evening(clock, **PRICE)
    entry, desk = reserve(room), Desk(client, room.event, member("Cashier", "Cass"))
    stamp = news.of_event(room.event, [entry.user_id])
    assert "only reserved" in words(desk.post("players", action="check_in", entry=entry.pk))
    assert "Everybody who has paid" in words(desk.post("players", action="check_in_all"))
    assert "Take payment (25.00)" in words(desk.get("sell", q=entry.user.name))

    other = Desk(Client(), room.event, member("Cashier", "Carl"))
    address = desk_url("sale", room.event, entry.pk)
    mine, theirs = (hidden_fields(one.client.get(address)) for one in (desk, other))
    assert "goes in the till" in words(client.post(address, mine, follow=True))
    assert news.of_event(room.event, [entry.user_id]) != stamp
    for who, form in ((desk, mine), (other, theirs)):
        again = words(who.client.post(address, form, follow=True))
        assert "by Cass" in again
        assert "Do not take the money again" in again
    assert (till.expected(room.event).cash, prize_pool.pool(room.event)) == (25_00, 20_00)
    assert audit_problems() == []


def test_a_player_pays_from_their_wallet_once(clock, client):
    room = Evening(clock, **PRICE)
    client.force_login(user := reserve(room).user)
    for _ in range(2):
        page = client.post(f"{room.event.get_absolute_url()}pay/", follow=True)
    assert "You’re in" in words(page)
    assert ledger.wallet_balance(user) == STARTING_BALANCE - 25_00
    assert "25.00" in words(client.get(f"{room.event.get_absolute_url()}receipt/"))


def test_it_lapses_at_the_start_and_adds_nothing_to_the_pool(clock, client):
    room = Evening(clock, 4, **PRICE)
    entry = reserve(room)
    assert "1 unpaid reservation lapses." in room.order("start").effect
    assert status(entry) == "lapsed"
    assert Letter.objects.filter(entry=entry, kind="lapsed").count() == 1
    with pytest.raises(NotAllowedError, match="has lapsed"):
        reservations.pay(room.event.pk, entry.user)
    client.force_login(entry.user)
    assert "You owe nothing" in words(client.get(room.event.get_absolute_url()))
    room.play_to_the_end()
    # Four pay one place, where five would have paid two.
    assert [one.prize for one in room.event.entries.filter(prize__gt=0)] == [80_00]
    assert audit_problems() == []


def test_with_fixed_sessions_it_lapses_as_its_own_is_seated(clock):
    sessions = [{"minutes": minutes} for minutes in (0, 60, 120)]
    room = Evening(clock, 5, sessions=sessions, tables_at_once=1, **PRICE)
    users = funded_users(3)
    first, second, third = (
        entering.enter(room.event.pk, user, reserve=True, session=number)
        for number, user in enumerate(users, start=1)
    )
    room.order("start")
    assert [status(one) for one in (first, second, third)] == ["lapsed", "entered", "entered"]
    reservations.pay(room.event.pk, second.user, cashier=room.director)
    room.order("end-sales")
    assert [status(one) for one in (second, third)] == ["entered", "lapsed"]
    assert prize_pool.pool(room.event) == 6 * 20_00
    assert audit_problems() == []


def test_in_heats_it_holds_until_sales_end(clock):
    room = Evening(clock, 8, sessions="as_they_fill", **PRICE)
    entry = reserve(room)
    room.order("start")
    assert status(entry) == "entered"
    room.play_to_the_end()
    assert status(entry) == "lapsed"
    assert sum(one.prize for one in room.event.entries.all()) == 8 * 20_00
    assert audit_problems() == []
