"""Paying by card, complimentary entries, and what the Money page makes of them (E13)."""

import csv
from uuid import uuid4

import pytest
from django.test import Client

from core.errors import NotAllowedError
from tests.support.desk import desk_url, hidden_fields, member
from tests.support.evenings import Evening
from tests.support.events import audit_problems
from tests.tournaments.desk.front.conftest import Desk, words
from tournaments.models import Event
from tournaments.money import prize_pool, report, retendering, takings, till
from wallet import ledger, spending

pytestmark = pytest.mark.django_db
MULLIGAN = {"name": "Mulligan", "price": 5_00, "to": "pool"}
COMP = {"instead": "comp", "reason": "Club voucher"}


@pytest.fixture
def room(clock):
    return Evening(clock, buy_in=20_00, fee=5_00, extras=[MULLIGAN], rules={"add_on_chips": 0})


@pytest.fixture
def desk(client, room):
    return Desk(client, room.event, member("Cashier", "Cass"))


def table(event, title):
    [found] = [one for one in takings.tables(event) if one.title == title]
    return {name: [number, *amounts] for name, number, amounts in found.rows}


def sell_one_of_each(desk):
    desk.walk_in("Guest 1")
    desk.walk_in("Guest 2", tender="card", **{"extra-1": 5_00})
    desk.walk_in("Guest 3", **COMP, **{"extra-1": 5_00})
    desk.walk_in("Guest 4", instead="free", reason="Staff prize")
    desk.walk_in("Guest 5", instead="unpaid")


def test_each_tender_reaches_the_pool_and_the_till_as_it_should(desk, room):
    sell_one_of_each(desk)
    other = Desk(Client(), room.event, member("Cashier", "Carl"))
    assert "25.00 was paid by card" in words(other.walk_in("Guest 6", tender="card"))

    # Four buy-ins, one of them the house's, and two mulligans.
    assert prize_pool.pool(room.event) == 90_00
    assert till.expected(room.event) == (30_00, 55_00)
    assert ledger.balance(ledger.house_account()) == 3 * 5_00 - 20_00
    assert table(room.event, "By tender") == {
        "Cash": [1, 25_00, 5_00, 30_00],
        "Card": [2, 50_00, 5_00, 55_00],
        "Complimentary, paid by the house": [1, 20_00, 0, 20_00],
        "Free": [1, 0, 0, 0],
        "Reserved, not paid yet": [1, 25_00, 0, 25_00],
    }
    assert table(room.event, "By cashier") == {
        "Carl": [1, 0, 0, 0, 25_00, 0],
        "Cass": [5, 30_00, 0, 30_00, 30_00, 20_00],
    }
    for statement in report.statements(room.event):
        assert sum(amount for _, amount in statement.lines) == statement.total, statement.title
    assert spending.spent(desk.entry("Guest 3").user, 1) == 5_00
    assert room.event.acts.filter(
        reason="Club voucher", detail__startswith="Complimentary"
    ).exists()
    assert "By cashier" in words(desk.get("report"))
    assert audit_problems() == []


def test_each_line_of_the_spreadsheet_balances(desk):
    sell_one_of_each(desk)
    rows = list(csv.reader(desk.get("report_csv").getvalue().decode("utf-8-sig").splitlines()))
    assert rows[0][-2:] == ["Card in (+) or out (−)", "Won seats"]
    lines = rows[1 : rows.index([])]
    assert len(lines) == 5
    assert ["By cashier: Cass: Card, net", "30.00"] in rows
    for *_, wallet, cash, pool, house, dealers, _, owed, charity, card, seats in lines:
        kept = (wallet, pool, house, dealers, owed, charity, seats)
        assert float(cash) + float(card) == sum(map(float, kept))


@pytest.mark.parametrize("instead", ["comp", "free"])
def test_a_seat_is_not_given_away_without_a_reason(desk, instead):
    page = desk.walk_in("Guest 1", instead=instead)
    assert "Say why they do not pay" in words(page)
    assert f'value="{instead}" checked' in page.text
    assert desk.names() == []


def test_a_cancelled_event_gives_each_tender_back_to_where_it_came_from(desk, room):
    sell_one_of_each(desk)
    room.order("cancel")
    assert ledger.balance(ledger.house_account()) == 0
    assert report.totals(room.event)["Still to pay out"] == 25_00 + 30_00 + 5_00

    page = desk.cash_page(entry := desk.entry("Guest 2"))
    assert "Now refund 30.00 to Guest 2’s card" in words(desk.press(page, "to_card"))
    assert "Already refunded to their card by Cass" in words(desk.press(page, "to_card"))
    assert "Already refunded to their card" in words(desk.press(page, "settle"))
    assert "to_card" not in desk.cash_page(desk.entry("Guest 1")).text
    assert till.expected(room.event) == (30_00, 0)

    desk.cash(entry, "undo", reason="The terminal refused it")
    desk.cash(entry, "settle")
    assert till.expected(room.event) == (0, 30_00)
    assert "to_card" not in desk.cash_page(entry).text
    assert audit_problems() == []


def test_removing_an_entry_hands_back_each_part_as_it_was_paid(desk, room):
    desk.walk_in("Guest 1", tender="card")
    entry = desk.entry("Guest 1")
    desk.cash(entry, "add_on")
    assert "refund 25.00 on the card terminal" in words(desk.get("remove", entry=entry.pk))
    desk.post("remove", f"?entry={entry.pk}", reason="Ill", token=uuid4(), handed_back=30_00)
    assert till.expected(room.event) == (0, 0)


def test_a_wrong_tender_is_put_right_once_even_after_the_payout(desk, room):
    for guest in (1, 2, 3):
        desk.walk_in(f"Guest {guest}")
    room.order("start")
    room.play_to_the_end()
    other = Desk(Client(), room.event, member("Cashier", "Carl"))
    page = other.cash_page(entry := desk.entry("Guest 2"))

    assert "now recorded as paid by card" in words(other.press(page, "retender"))
    assert "Already changed or refunded by Carl" in words(other.press(page, "retender"))
    assert entry.attempts.get().tender == "card"
    assert table(room.event, "By cashier") == {"Cass": [3, 50_00, 0, 50_00, 25_00, 0]}
    assert spending.spent(entry.user, 1) == 25_00
    assert audit_problems() == []


def test_a_complimentary_rebuy(clock, client):
    reentry = {"attempts": 2, "buy_in": 10_00, "fee": 1_00}
    room = Evening(clock, 7, sessions="as_they_fill", reentry=reentry, tables_at_once=1)
    room.order("start")
    room.post(room.open_matches()[0])
    client.force_login(member("Cashier"))
    before = prize_pool.pool(room.event)
    address = desk_url("sale", room.event, room.entry(6).pk)
    shown = hidden_fields(client.get(address))
    assert "cannot be reserved" in words(client.post(address, shown | {"instead": "unpaid"}))
    assert "Re-buy, attempt 2, complimentary" in words(
        client.post(address, shown | COMP, follow=True)
    )
    assert prize_pool.pool(room.event) == before + 10_00
    room.play_to_the_end()
    assert audit_problems() == []


def test_a_receipt_lists_what_stands(desk, room):
    sell_one_of_each(desk)
    entry = desk.entry("Guest 1")
    desk.cash(entry, "add_on_by_card")
    desk.cash(entry, "undo", reason="Wrong person")
    room.order("start")
    room.play_to_the_end()
    desk.cash(entry, "settle")

    def receipt(name):
        return words(desk.client.get(desk_url("receipt", room.event, desk.entry(name).pk)))

    winner = receipt("Guest 1")
    assert f"in cashNo. {entry.attempts.get().payment_id} " in winner
    assert "Mulligan" not in winner
    assert "Won 70.00 for 1st place." in winner
    assert "Cass70.00 Received, signed" in winner
    assert "In all30.00" in receipt("Guest 2")
    assert "complimentary" in receipt("Guest 3")
    assert "1 free attempt" in receipt("Guest 4")
    assert "Nothing was paid" in receipt("Guest 5")


class TestClosingTheTill:
    def close(self, desk, page=None, **typed):
        return desk.post("till", **hidden_fields(page or desk.get("till")) | typed)

    def test_a_difference_needs_a_note_and_falls_on_the_house(self, desk, room):
        sell_one_of_each(desk)
        count = {"opening_float": "100", "cash": "128", "card": "30"}
        refused = self.close(desk, **count)
        assert "The till is 2.00 short. Count again" in words(refused)
        assert 'value="128"' in refused.text

        house, page = ledger.balance(ledger.house_account()), desk.get("till")
        closed = words(self.close(desk, page, **count, note="Wrong change"))
        assert "Counted 128.00 against 130.00, with a float of 100.00 2.00 short" in closed
        assert "Already closed by Cass" in words(self.close(desk, page, **count, note="Again"))
        second = self.close(desk, page, **count, token=uuid4(), note="At another screen")
        assert "Already closed by Cass" in words(second)
        assert report.totals(room.event)["Cash in the till"] == 28_00
        assert ledger.balance(ledger.house_account()) == house - 2_00

        self.close(desk, opening_float="100", cash="130", note="It was under the tray")
        assert ledger.balance(ledger.house_account()) == house
        assert audit_problems() == []
        room.event.till_counts.update(counted=1)
        assert "till's counts" in audit_problems()[0]

    def test_c3_a_second_cashier_is_told_who_has_closed_it(self, desk, room):
        other = Desk(Client(), room.event, member("Cashier", "Carl"))
        for cash in ("0", "2"):
            page = other.get("till")
            self.close(desk, cash=cash, note="Tips")
            assert "Already closed by Cass" in words(self.close(other, page, cash=cash, note="?"))
        assert room.event.till_counts.count() == 2

    def test_a_sale_during_the_count_is_noticed(self, desk, room):
        page = desk.get("till")
        desk.walk_in("Guest 1")
        assert "Money has moved" in words(again := self.close(desk, page, cash="0"))
        assert "The till is right" in words(self.close(desk, again, cash="25"))
        desk.walk_in("Guest 2")
        assert "25.00 has come in since the last count" in words(desk.get("till"))
        assert room.event.till_counts.count() == 1


@pytest.mark.parametrize("chore", [Event.Chore.REFUNDS, Event.Chore.PAYOUT])
def test_a_tender_is_not_corrected_while_refunds_are_being_made(room, chore):
    """They are planned with no lock, and would miss the payment that took the old one's place."""
    entry = room.sell()
    Event.objects.filter(pk=room.event.pk).update(chores=[chore])
    keys = room.event.pk, entry.pk, entry.attempts.get().payment_id
    with pytest.raises(NotAllowedError, match="Try again in a moment"):
        retendering.retender(*keys, by=room.director)
