"""Cash in a room: the till is what is in the drawer, and the rest is owed (C1 to C3)."""

from uuid import uuid4

import pytest
from django.core import mail as sent
from django.test import Client
from django.urls import reverse

from accounts import standing
from accounts.models import User
from bracket.models import Berth
from core.errors import NotAllowedError
from tests.support.desk import by_seat, match_of, member, play_round, room_event
from tests.support.events import make_event
from tests.support.people import make_user
from tests.tournaments.desk.front import rooms
from tests.tournaments.desk.front.conftest import Desk
from tournaments import audit
from tournaments.models import Entry
from tournaments.money import owing, report
from tournaments.outbox import mail
from tournaments.running import lifecycle, scorekeeping
from tournaments.running.orders import giving
from wallet import audit as wallet_audit
from wallet import cashier, ledger

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed"]


@pytest.fixture
def event(db, clock, settings):
    """Five pay $110 each. The pool of $500 pays $325 and $175."""
    settings.CUTCARD_CURRENCY = "USD"
    event = make_event(in_person=True, director=member("Director"), buy_in=100_00, fee=10_00)
    yield event
    assert [*audit.problems(), *wallet_audit.problems()] == []


@pytest.fixture
def desk(client, event):
    return Desk(client, event, member("Cashier", "Cass"))


@pytest.fixture
def other(event):
    return Desk(Client(), event, member("Cashier", "Otto"))


def till(desk):
    return report.totals(desk.event)["Cash in the till"]


def listed(desk):
    return {entry.user.name: net for entry, net in desk.get("owed").context["rows"]}


def at_seat(event, seat):
    return Entry.objects.get(entrant__berths__seat=seat, event=event)


def finish(desk):
    """Gives the players of seats 1, 2 and 3, who finish in that order."""
    for name in NAMES:
        desk.walk_in(name, email=f"{name}@example.com")
    rooms.seat(desk.event)
    rooms.play_out(desk.event)
    return [at_seat(desk.event, seat) for seat in (1, 2, 3)]


def correct(event, *order):
    match = match_of(event, 1)
    sheet = (match.pk, match.version, by_seat(match, *order), event.director)
    preview = scorekeeping.preview_correction(event, *sheet)
    scorekeeping.correct(event.pk, *sheet, reason="Miscounted", agreed=preview)
    return " ".join(preview.effect)


def letters(entry):
    mail.send_due()
    return [one.body for one in sent.outbox if one.to == [entry.user.email]]


def test_C1_an_unused_cash_add_on_is_owed_and_stays_in_the_till(desk):
    desk.walk_in("Absent", check_in="")
    desk.cash(desk.entry("Absent"), "add_on")
    finish(desk)
    assert (till(desk), listed(desk)["Absent"]) == (6 * 110_00 + 5_00, 5_00)
    assert "Now hand $5.00 to Absent" in desk.cash(desk.entry("Absent"), "settle").text
    assert till(desk) == 6 * 110_00
    assert "Absent" not in listed(desk)


def test_C1_cash_paid_at_the_desk_is_owed_after_withdrawing_online(desk):
    ann, browser = make_user("Ann"), Client()
    desk.walk_in("Ann", email=ann.email)
    browser.force_login(ann)
    page = browser.post(reverse("tournaments:withdraw", args=[desk.event.slug]), follow=True).text
    assert "The desk owes you <strong>$110.00</strong>" in page
    assert "refunded in full" not in page
    assert "owes you <strong>$110.00</strong>" in browser.get("/wallet/").text
    assert (till(desk), listed(desk), ledger.wallet_balance(ann)) == (110_00, {"Ann": 110_00}, 0)
    with pytest.raises(NotAllowedError, match=r"Collect the \$110.00"):
        standing.close(ann)
    desk.cash(desk.entry("Ann"), "to_wallet")
    assert (till(desk), listed(desk), ledger.wallet_balance(ann)) == (110_00, {}, 110_00)


@pytest.mark.parametrize("way", ["refuse", "cancel", "remove", "exclude"])
def test_C1_no_other_refund_moves_cash_by_itself(desk, way):
    desk.walk_in("Ann")
    entry, event = desk.entry("Ann"), desk.event
    if way == "remove":
        page = desk.post("remove", f"?entry={entry.pk}", token=uuid4(), reason="Never came")
        assert "The desk owes $110.00" in page.text
    elif way == "exclude":
        standing.exclude(entry.user, 1)
    else:
        giving.give(way, event.pk, event.director, {"reason": "Because"}, entry_id=entry.pk)
    assert (till(desk), listed(desk)) == (110_00, {"Ann": 110_00})
    desk.cash(entry, "settle")
    assert (till(desk), listed(desk)) == (0, {})


def test_C2_a_correction_after_cash_was_paid_leaves_one_net_sum_each(desk):
    first, second, _ = finish(desk)
    stale = desk.cash_page(second)
    for winner in (first, second):
        desk.cash(winner, "settle")
    assert till(desk) == 50_00
    preview = correct(desk.event, 2, 1)
    assert "will owe the desk $150.00" in preview
    assert "will be owed $150.00 more" in preview
    assert till(desk) == 50_00
    assert listed(desk) == {first.user.name: -150_00, second.user.name: 150_00}
    assert ledger.wallet_balance(first.user) == 0  # Nothing to spend while they owe.
    assert "please return $150.00" in letters(first)[-1]
    assert "The desk has $150.00 for you" in letters(second)[-1]
    assert "The sum has changed" in desk.press(stale, "settle").text
    desk.cash(second, "settle")
    assert "$150.00 collected" in desk.cash(first, "settle").text
    assert (till(desk), listed(desk)) == (50_00, {})
    assert not any(name in act.detail for act in desk.event.acts.all() for name in NAMES)


def test_the_prize_sheet_says_what_is_left_of_a_prize_that_was_raised(desk):
    _, second, _ = finish(desk)
    desk.cash(second, "settle")
    assert "left to pay" not in desk.get("print_prizes").text
    correct(desk.event, 2, 1)
    assert "Only $150.00 is left to pay" in desk.get("print_prizes").text


def test_the_prize_sheet_marks_a_prize_that_has_left_the_wallet(desk):
    first, _, _ = finish(desk)
    assert "do not pay" not in desk.get("print_prizes").text
    pay_from_the_wallet(desk, first, 325_00, method="transfer")
    assert desk.get("print_prizes").text.count("Taken from the wallet: do not pay") == 1


def test_cash_owed_says_when_the_till_cannot_cover_it(desk):
    first, _, _ = finish(desk)
    desk.cash(first, "settle")
    assert "The till holds" not in desk.get("owed").text
    correct(desk.event, 3, 2)
    assert "The till holds $275.00 less than is still to pay out" in desk.get("owed").text


def test_C2_correcting_back_before_any_more_cash_moves_leaves_nothing_owed(desk):
    first, second, _ = finish(desk)
    for winner in (first, second):
        desk.cash(winner, "settle")
    correct(desk.event, 3, 1)
    correct(desk.event, 1, 2)
    assert (till(desk), listed(desk)) == (50_00, {})


def test_C2_only_the_director_writes_off_a_debt_and_it_counts_against_a_later_prize(desk):
    first, _, _ = finish(desk)
    desk.cash(first, "settle")
    correct(desk.event, 3, 2)
    director = Desk(Client(), desk.event, desk.event.director)
    page = director.cash_page(first)
    assert desk.press(page, "write_off", reason="Gone").status_code == 403
    assert "Give a reason" in director.press(page, "write_off", reason=" ").text
    assert "$325.00 is written off" in director.press(page, "write_off", reason="Gone").text
    assert "Already written off by Director" in director.press(page, "write_off", reason="x").text
    assert (till(desk), report.totals(desk.event)["Written off"]) == (225_00, 325_00)
    assert first.user.name not in listed(desk)
    correct(desk.event, 1, 2)
    assert first.user.name not in listed(desk)  # They hold the $325 already.
    assert "Written off" not in report.totals(desk.event)


def test_C3_a_second_cashier_is_told_who_paid_and_not_to_pay(desk, other):
    first, _, _ = finish(desk)
    mine, theirs = desk.cash_page(first), other.cash_page(first)
    assert "Now hand $325.00" in desk.press(mine, "settle").text
    told = other.press(theirs, "settle").text
    assert "Already paid by Cass on" in told
    assert "Do not pay." in told
    assert "Now hand" not in told
    assert "Do not pay it again." in desk.press(mine, "settle").text
    assert (till(desk), desk.log().count("Paid a prize in cash")) == (225_00, 1)


def test_a_payment_is_undone_once_and_can_be_made_again(desk, other):
    first, _, _ = finish(desk)
    before = desk.cash_page(first)
    desk.press(before, "settle")
    page = desk.cash_page(first)
    assert "Give a reason" in desk.press(page, "undo").text
    assert "It is undone" in desk.press(page, "undo", reason="Wrong Ann").text
    assert "Already undone by Cass" in other.press(page, "undo", reason="Wrong Ann").text
    assert "The sum has changed" in desk.press(before, "settle").text  # A late double tap.
    assert (till(desk), listed(desk)[first.user.name]) == (550_00, 325_00)
    desk.cash(first, "settle")
    page = desk.cash_page(first)
    correct(desk.event, 2, 1)
    assert "can no longer be undone" in desk.press(page, "undo", reason="Late").text
    assert till(desk) == 225_00


def test_a_sale_is_undone_with_its_chips_until_the_round_is_dealt(desk):
    rooms.fill(desk.event, NAMES)
    rooms.seat(desk.event)
    ann = desk.entry("Ann")
    desk.cash(ann, "add_on")
    desk.cash(ann, "undo", reason="Meant Bo")
    assert (till(desk), Berth.objects.get(entrant=ann.entrant).chips) == (550_00, 500)
    page = desk.cash(ann, "add_on")
    giving.give("start", desk.event.pk, desk.event.director, {})
    assert "can no longer be undone" in desk.press(page, "undo", reason="Late").text
    assert (till(desk), Berth.objects.get(entrant=ann.entrant).chips) == (555_00, 600)


def pay_from_the_wallet(desk, entry, amount, method="cash", token=None):
    paid = {"paid_in": False, "method": method, "note": "Slip 7", "token": token or uuid4()}
    cashier.record(entry.user, amount, **paid, by=desk.user)


def test_a_prize_paid_at_the_wallets_cash_desk_leaves_its_events_till(desk, other):
    first, second, _ = finish(desk)
    stale, token = other.cash_page(first), uuid4()
    pay_from_the_wallet(desk, first, 325_00, token=token)
    with pytest.raises(NotAllowedError, match=r"recorded as \$325.00 paid out by Cass"):
        pay_from_the_wallet(desk, first, 325_00, token=token)
    pay_from_the_wallet(desk, second, 100_00)
    assert (till(desk), listed(desk)) == (125_00, {second.user.name: 75_00})
    assert "Already paid by Cass" in other.press(stale, "settle").text
    assert desk.get("players").text.count("Paid in cash") == 1
    correct(desk.event, 1, 3)
    assert listed(desk)[second.user.name] == -100_00


def test_a_prize_that_left_the_wallet_another_way_is_not_owed_and_no_balance_is_told(desk):
    first, second, _ = finish(desk)
    stale = desk.cash_page(first)
    pay_from_the_wallet(desk, first, 325_00 - 1_23, method="transfer")
    page = desk.press(stale, "settle").text
    assert "Do not pay" in page
    assert "1.23" not in page
    assert (till(desk), listed(desk)) == (550_00, {second.user.name: 175_00})


def test_a_cashier_does_not_pay_their_own_refund(desk, other):
    User.objects.filter(pk=other.user.pk).update(born="1980-01-01")
    desk.walk_in("Otto", email=other.user.email)
    entry = desk.entry("Otto")
    desk.post("remove", f"?entry={entry.pk}", token=uuid4(), reason="Needed at the desk")
    assert "Another cashier must" in other.cash(entry, "settle").text
    assert owing.of(entry).net == 110_00


def test_mail_tells_a_walk_in_where_the_money_is_and_follows_a_correction(desk):
    first, second, third = finish(desk)
    entered, prize = letters(first)
    assert "You paid $110.00, in cash." in entered
    assert "The desk has $325.00 for you to collect." in prize
    assert "wallet" not in prize
    correct(desk.event, 1, 3)
    lifecycle.advance(desk.event.pk)
    assert "You now finish 3rd, and win no prize." in letters(second)[-1]
    assert "2nd in Friday Night and won $175.00" in letters(third)[-1]
    assert len(letters(first)) == 2


def test_a_later_deposit_is_not_taken_for_a_prize_that_had_left_the_wallet(desk):
    first, _, _ = finish(desk)
    pay_from_the_wallet(desk, first, 325_00, method="transfer")
    paid_in = {"paid_in": True, "method": "cash", "note": "", "token": uuid4()}
    cashier.record(first.user, 400_00, **paid_in, by=desk.user)
    assert first.user.name not in listed(desk)
    pay_from_the_wallet(desk, first, 400_00)
    assert till(desk) == 550_00


def test_nothing_is_undone_into_a_closed_account(desk):
    first, _, _ = finish(desk)
    page = desk.cash(first, "settle")
    standing.close(first.user)
    assert "can no longer be undone" in desk.press(page, "undo", reason="Wrong Ann").text
    assert ledger.wallet_balance(first.user) == 0


def test_cancelling_sets_a_refund_against_a_debt_that_was_written_off(desk, clock):
    director = desk.event.director
    desk.event = event = room_event(director, 7)
    for _ in range(2):
        play_round(event, clock, director)
    winner = event.entries.get(place=1)
    desk.cash(winner, "settle")
    correct(event, 4)
    Desk(Client(), event, director).cash(winner, "write_off", reason="Gone")
    giving.give("cancel", event.pk, director, {"reason": "Too late"})
    assert listed(desk)[winner.user.name] == 11_00 - winner.prize
