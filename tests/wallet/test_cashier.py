from uuid import uuid4

import pytest
from django.urls import reverse

from accounts import standing
from core.errors import NotAllowedError
from tests.support.people import make_staff, make_user
from wallet import audit, ledger, statements, withdrawals
from wallet.ledger import Kind
from wallet.models import Note, Transaction, Withdrawal


@pytest.fixture(autouse=True)
def _books_agree(cashier, client):
    client.force_login(cashier)
    yield
    assert list(audit.problems()) == []


@pytest.fixture
def withdrawal(player):
    return withdrawals.request(player, 30_00, "At the desk", uuid4())


def page(model, row):
    return reverse(f"admin:wallet_{model}_change", args=[row.pk])


def cash(direction, amount):
    return {"paid_in": direction, "amount": amount, "method": "cash", "token": uuid4()}


def test_cash_sent_twice_is_recorded_once(client, player):
    form = cash("in", "10,50")
    assert "Recorded: €10.50" in client.post(page("customer", player), form, follow=True).text
    for repeat in (form, form | {"amount": "11"}):
        told = client.post(page("customer", player), repeat).text
        assert "Already recorded as €10.50 paid in by Cashier on" in told
        assert "Do not take the money again" in told
    assert ledger.wallet_balance(player) == 110_50


def test_a_cashier_cannot_overdraw_or_serve_themselves(client, player, cashier):
    assert "Not enough money" in client.post(page("customer", player), cash("out", "100.01")).text
    assert "Another cashier" in client.post(page("customer", cashier), cash("in", "5")).text
    assert Transaction.objects.count() == 1


def test_a_banned_player_is_paid_out_but_cannot_pay_in(client, player, cashier):
    standing.ban(player, "Collusion", by=cashier)
    assert "is banned" in client.post(page("customer", player), cash("in", "5")).text
    client.post(page("customer", player), cash("out", "100"))
    assert ledger.wallet_balance(player) == 0


def test_a_request_holds_its_amount_once_until_cancelled(client, player):
    client.force_login(player)
    form = {"amount": "€60", "instructions": "Cash", "token": uuid4()}
    for _ in range(2):
        assert client.post("/wallet/withdraw/", form).status_code == 302
    assert ledger.wallet_balance(player) == 40_00
    assert "Not enough money" in client.post("/wallet/withdraw/", form | {"token": uuid4()}).text
    cancel = f"/wallet/withdraw/{Withdrawal.objects.get().pk}/cancel/"
    client.post(cancel)
    assert "Already cancelled by Ada" in client.post(cancel, follow=True).text
    assert ledger.wallet_balance(player) == 100_00


def test_only_its_owner_cancels_a_request(client, withdrawal):
    assert client.post(f"/wallet/withdraw/{withdrawal.pk}/cancel/").status_code == 404


def test_open_requests_are_limited(player):
    for _ in range(withdrawals.MAX_OPEN):
        withdrawals.request(player, 1, "", uuid4())
    with pytest.raises(NotAllowedError, match="5 requests open"):
        withdrawals.request(player, 1, "", uuid4())


def test_an_approved_request_leaves_the_site_and_cannot_be_decided_again(client, withdrawal):
    url = page("withdrawal", withdrawal)
    assert "Now pay €30.00" in client.post(url, {"decision": "approve"}, follow=True).text
    assert "Already paid by Cashier" in client.post(url, {"decision": "refuse", "note": "No"}).text
    assert ledger.balance(ledger.outside_account()) == -70_00


def test_a_refusal_needs_a_reason_and_returns_the_money(client, player, withdrawal):
    url = page("withdrawal", withdrawal)
    assert "Tell the player why" in client.post(url, {"decision": "refuse"}).text
    client.post(url, {"decision": "refuse", "note": "Wrong account"})
    assert ledger.wallet_balance(player) == 100_00


def test_a_deposit_is_reversed_once_with_a_reason(client, player, cashier):
    deposit = Transaction.objects.get()
    assert "is required" in client.post(page("transaction", deposit), {"reason": ""}).text
    for _ in range(2):
        client.post(page("transaction", deposit), {"reason": "Wrong player"})
    assert (deposit.reversal.note.text, deposit.reversal.by) == ("Wrong player", cashier)
    assert ledger.wallet_balance(player) == 0


def test_reversing_a_paid_request_refills_the_wallet(client, player, cashier, withdrawal):
    withdrawals.approve(withdrawal, "", by=cashier)
    payment = Transaction.objects.get(kind=Kind.WITHDRAWAL)
    for _ in range(2):
        client.post(page("transaction", payment), {"reason": "The transfer bounced"})
    assert ledger.wallet_balance(player) == 100_00
    assert Withdrawal.objects.get().status == "refused"


@pytest.mark.parametrize("kind", [Kind.ENTRY, Kind.WITHDRAWAL])
def test_an_events_money_is_not_reversed_from_the_ledger(client, player, kind):
    legs = [(ledger.player_account(player), -5), (ledger.pool_account("event:1"), 5)]
    url = page("transaction", ledger.post("entry", kind, "", legs, reference="event:1"))
    assert 'value="Reverse"' not in client.get(url).text
    assert "Correct an event from its own page" in client.post(url, {"reason": "Oops"}).text
    assert ledger.wallet_balance(player) == 99_95


def test_who_may_open_each_page(client, player, cashier, withdrawal):
    reader = make_staff("Reader", "wallet.view_transaction")
    clerk, root = make_staff("Clerk"), make_user("Root", staff=True, is_superuser=True)
    rows = {
        "transaction": Transaction.objects.first(),
        "account": ledger.player_account(player),
        "customer": player,
        "withdrawal": withdrawal,
    }
    for model, row in rows.items():
        listing = reverse(f"admin:wallet_{model}_changelist")
        reading = 200 if model == "transaction" else 403
        for user, status in [(player, 302), (clerk, 403), (reader, reading), (cashier, 200)]:
            client.force_login(user)
            assert client.get(listing, {"q": "ada"}).status_code == status
            assert client.get(page(model, row)).status_code == status
        client.force_login(reader)
        assert client.post(page(model, row), {"reason": "x"}).status_code == 403
        client.force_login(root)
        assert client.get(f"{listing}add/").status_code == 403
        assert client.post(f"{listing}{row.pk}/delete/", {"post": "yes"}).status_code == 403


def test_an_account_closes_only_when_nothing_is_owed(player, cashier):
    with pytest.raises(NotAllowedError, match=r"Withdraw the €100\.00"):
        standing.close(player)
    withdrawal = withdrawals.request(player, 100_00, "Account 12345", uuid4())
    with pytest.raises(NotAllowedError, match="Wait until"):
        standing.close(player)
    withdrawals.approve(withdrawal, "", by=cashier)
    standing.close(player)
    assert Withdrawal.objects.get().instructions == ""


def test_a_request_in_the_statement_says_what_became_of_it(player, cashier, withdrawal):
    def details():
        return [row[3] for row in statements.rows(player)][1:]

    assert details() == ["Held until a cashier pays it"]
    withdrawals.approve(withdrawal, "Slip 7", by=cashier)
    refused = withdrawals.request(player, 5_00, "Post it", uuid4())
    withdrawals.refuse(refused, "We post no cash", by=cashier)
    assert details() == ["Paid: Slip 7", "Refused", "Refused: We post no cash"]


@pytest.fixture
def payout_to_a_closed_account(client, player):
    client.post(page("customer", player), cash("out", "99") | {"note": "To Ada Lovelace"})
    payout = Transaction.objects.latest("pk")
    assert "To Ada Lovelace" in client.get(page("transaction", payout)).text
    # As release 0.1.0 stored a note.
    legs = [(ledger.player_account(player), -1_00), (ledger.outside_account(), 1_00)]
    ledger.post("old", Kind.WITHDRAWAL, "Cash: To Ada Lovelace", legs, reference="cashier")
    standing.close(player)
    return payout


def test_no_note_names_a_closed_account(client, player, payout_to_a_closed_account):
    assert not Note.objects.exists()
    assert payout_to_a_closed_account.memo == "Cash"
    listing = reverse("admin:wallet_transaction_changelist")
    pages = [listing, page("customer", player), page("account", ledger.outside_account())]
    for address in (*pages, *(page("transaction", one) for one in Transaction.objects.all())):
        assert "Lovelace" not in client.get(address).text
    assert not client.get(listing, {"q": "lovelace"}).context["cl"].result_list


def test_reversing_into_a_closed_account_asks_first(client, player, payout_to_a_closed_account):
    address, form = page("transaction", payout_to_a_closed_account), {"reason": "Never paid"}
    assert "This account is closed" in client.post(address, form).text
    assert ledger.wallet_balance(player) == 0
    client.post(address, form | {"despite_closing": "on"})
    assert ledger.wallet_balance(player) == 99_00
