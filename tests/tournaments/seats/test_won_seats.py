"""A night of four at 20.00 gives a seat in a final that costs 45.00, and the rest to second."""

from datetime import date, timedelta
from functools import partial

import pytest
from django.test import Client

from accounts import standing
from accounts.models import User
from core.errors import NotAllowedError
from tests.support.counting import sqlite_steps
from tests.support.desk import desk_url, give_order, member
from tests.support.evenings import Evening
from tests.support.events import admit, audit_problems, go_to
from tests.support.forms import resend
from tests.support.people import make_user
from tests.support.qualifiers import correct_night, make_final, make_night, play_night, sheet, sweep
from tests.support.readers import Reader
from tournaments.entries import applicants, entering, seat_holders
from tournaments.events import changes, editing, targets, terms
from tournaments.models import Event, WonSeat
from tournaments.money import owing, payments, prize_pool, prizes, report, won_seats
from tournaments.running import simulation
from tournaments.running.locking import changing
from tournaments.running.orders import giving
from wallet import ledger, play_money

PRIZES = [{"places": [{"seat_in": "final"}, {"share": 10_000}]}]


@pytest.fixture
def people(db):
    return [make_user(name) for name in ("Ada", "Bob", "Cy", "Dee")]


@pytest.fixture
def qualify(director, people):
    def play(*order, **settings):
        return play_night(make_night(director, **{"prizes": PRIZES} | settings), *order or people)

    return play


def entered(event):
    tenders = terms.attempts(event).values_list("entry__user__name", "tender")
    return dict(tenders)


def seats():
    return [(one.holder.name, one.status) for one in WonSeat.objects.all()]


def house():
    return ledger.balance(ledger.house_account())


def seat_money(user):
    """What seats have put into their wallet."""
    return ledger.total(ledger.wallet_lines(user).filter(transaction__kind="seat"))


def order(event, name, **keys):
    giving.give(name, event.pk, event.director, {"reason": "Because"}, **keys)
    sweep()


def later(clock):
    return {"opens_at": clock.now + timedelta(days=10)}


def test_e10_seats_come_out_of_the_pool_before_shares():
    paid = [prizes.Place(amount=10, seat_price=45), prizes.Place(share=10_000, seat_price=45)]
    assert prizes.prizes(130, paid, [1, 2, 3]) == [10, 30, 0]
    assert prizes.prizes(50, paid, [1, 2, 3]) == [10, 0, 0]


def test_e14_a_seat_is_paid_for_by_the_pool_and_enters_its_holder(
    client, director, people, qualify, letters
):
    final, (ada, bob, *_) = make_final(director), people
    night = qualify()
    assert dict(night.entries.filter(prize__gt=0).values_list("user", "prize")) == {bob.pk: 35_00}
    assert (entered(final), prize_pool.pool(final), house()) == ({"Ada": "seat"}, 40_00, 5_00)
    assert (seats(), ledger.wallet_balance(ada)) == ([("Ada", "used")], 0)
    told = letters()
    assert "It has paid for your entry." in told[ada.email, "You have won a seat in Final"]
    assert "refund" not in told[ada.email, "You are entered in Final"]
    assert "You win a seat in Final. It has paid" in Reader(ada, night.get_absolute_url()).look()
    client.force_login(ada)
    assert "Night</bdi>. It has paid" in client.get("/my/").text
    for event in (night, final):
        event.refresh_from_db()
        statements = report.statements(event)
        assert [sum(line[1] for line in one.lines) for one in statements] == [
            one.total for one in statements
        ]
    assert report.totals(night)["Seats won in other events"] == 45_00


def test_e10_the_house_makes_up_a_pool_that_cannot_pay_for_its_seats(director, qualify):
    final = make_final(director)
    night = qualify(prizes=[{"places": [{"seat_in": "final", "count": 3}]}])
    assert report.totals(night)["Guarantee top-up"] == 3 * 45_00 - 80_00
    assert len(entered(final)) == 3


def test_a_seat_waits_for_its_event_to_exist_and_to_open(director, people, qualify, clock):
    night, ada = qualify(), people[0]
    page = Reader(ada, night.get_absolute_url())
    assert "not published yet" in page.look()
    final = make_final(director, **later(clock))
    sweep()
    assert "when registration opens" in page.look()
    go_to(final, clock, final.starts_at)  # It opens and closes in one go.
    assert (entered(final), final.status) == ({"Ada": "seat"}, "closed")
    assert house() == -40_00  # The pool had no price to pay.


@pytest.mark.parametrize(
    ("buy_in", "to_house", "to_holder"), [(50_00, -5_00, 0), (30_00, 5_00, 10_00)]
)
def test_a_price_that_has_changed_never_costs_the_holder(
    director, people, qualify, clock, buy_in, to_house, to_holder
):
    draft = editing.create(
        name="Final", format="cruise", buy_in=40_00, fee=5_00, starts_at=clock.now + timedelta(30)
    )
    qualify()
    assert ledger.balance(won_seats.account(None)) == 45_00
    draft.buy_in = buy_in
    changes.save_changes(draft, director)
    editing.publish(draft.pk)
    sweep()
    assert (entered(draft), house(), seat_money(people[0])) == (
        {"Ada": "seat"},
        to_house,
        to_holder,
    )


@pytest.mark.parametrize("is_open", [True, False])
def test_a_second_seat_is_paid_as_its_price(director, people, qualify, clock, is_open):
    make_final(director, **{} if is_open else later(clock))
    qualify()
    qualify()
    assert seats() == [("Ada", "used" if is_open else "held"), ("Ada", "paid")]
    assert seat_money(people[0]) == 45_00


def test_a_seat_pays_for_a_reservation_and_is_cash_to_a_walk_in_who_has_paid(
    director, people, qualify
):
    final, guest = make_final(director), User.objects.create_user(None, "G", None, kind="walk_in")
    entering.enter(final.pk, people[0], reserve=True)
    with changing(final.pk) as event:
        admit(event, guest, cashier=director)
    night = qualify(guest, *people, prizes=[{"places": [{"seat_in": "final", "count": 2}]}])
    assert entered(final) == {"Ada": "seat", "G": "cash"}
    assert owing.open_sums(night) == {guest.pk: 45_00}


def test_a_seat_comes_back_on_withdrawal_and_pays_again(director, people, qualify):
    final, ada = make_final(director), people[0]
    qualify()
    page = Reader(ada, final.get_absolute_url())
    assert "get a refund" not in page.look()
    entering.withdraw(final.pk, ada)
    sweep()
    assert (entered(final), seats(), seat_money(ada)) == ({}, [("Ada", "held")], 0)
    assert "Enter on your won seat" in page.look()
    page.client.post(f"{final.get_absolute_url()}enter/", {"won_seat": ""})
    assert entered(final) == {"Ada": "seat"}


def test_at_the_end_a_seat_that_was_given_up_lapses_and_one_that_was_barred_is_paid(
    director, people, qualify
):
    final, young = make_final(director, min_age=30), make_user("Young", born=date(2005, 1, 1))
    night = qualify(young, *people, prizes=[{"places": [{"seat_in": "final", "count": 2}]}])
    assert "Players must be 30 or older" in Reader(young, night.get_absolute_url()).look()
    entering.withdraw(final.pk, people[0])
    before = house()
    play_night(final, *people[1:])
    assert seats() == [("Young", "paid"), ("Ada", "lapsed")]
    assert (seat_money(young), house() - before) == (45_00, 45_00 + 3 * 5_00)


def test_a_holder_who_found_it_full_goes_before_the_waitlist(director, people, qualify):
    final, others = make_final(director, capacity=2), [make_user(f"Other {n}") for n in "123"]
    for user in others[:2]:
        entering.enter(final.pk, user, reserve=True)
    waiting = entering.join_waitlist(final.pk, others[2])
    qualify()
    assert WonSeat.objects.get().waits == "full"
    entering.withdraw(final.pk, others[0])
    sweep()
    waiting.refresh_from_db()
    assert (entered(final), waiting.status) == ({"Other 2": "unpaid", "Ada": "seat"}, "waiting")


@pytest.mark.parametrize("when", ["used", "held", "before it is won"])
def test_e14_a_cancelled_event_turns_a_seat_into_its_price(
    director, people, qualify, clock, letters, when
):
    final, ada = make_final(director, **later(clock) if when == "held" else {}), people[0]
    if when == "before it is won":
        order(final, "cancel")
        qualify()
    else:
        qualify()
        order(final, "cancel")
    assert (seats(), ledger.wallet_balance(ada), house()) == ([("Ada", "paid")], 45_00, 0)
    assert "was cancelled" in letters()[ada.email, "Your seat in Final is paid as its price"]


def test_e14_a_correction_takes_back_an_unused_seat(director, people, qualify, clock, letters):
    ada, bob, *rest = people
    make_final(director, **later(clock))
    preview = correct_night(qualify(), bob, ada, *rest)
    assert preview.effect[-2:] == [
        "Ada no longer wins a seat in Final. It was not used, and is taken back.",
        "Bob wins a seat in Final.",
    ]
    assert (preview.questions, house()) == ([], 0)
    assert seats() == [("Ada", "taken_back"), ("Bob", "held")]
    told = letters()
    assert "It has been taken back" in told[ada.email, "Your seat in Final: a result has changed"]
    assert [to for to, subject in told if subject == "You have won a seat in Final"] == [bob.email]


@pytest.mark.parametrize(
    ("answer", "players", "to_house"),
    [("take_back", ["Bob"], 5_00), ("keep", ["Ada", "Bob"], 10_00 - 45_00)],
)
def test_e14_a_correction_asks_about_a_used_seat(
    client, director, people, qualify, answer, players, to_house
):
    (ada, bob, *rest), final = people, make_final(director)
    night = qualify()
    match, lines = sheet(night, [bob, ada, *rest])
    client.force_login(director)
    stacks = {f"chips_{one.seat}": one.half_chips // 2 for one in lines}
    page = client.get(desk_url("score", night, match.pk))
    page = resend(client, page, step="preview", **stacks)
    question = f"won_seat_{WonSeat.objects.get().pk}"
    page = resend(client, page, step="correct", reason="Miscounted", **{question: None})
    assert "Say whether they keep it." in page.text
    assert seats() == [("Ada", "used")]
    assert resend(client, page, step="correct", **{question: answer}).status_code == 302
    sweep()
    assert (sorted(entered(final)), house()) == (players, to_house)


def test_a_kept_seat_can_be_won_again_or_taken_back_later(client, director, people, qualify):
    (ada, bob, *rest), final = people, make_final(director)
    night = qualify()
    correct_night(night, bob, ada, *rest, answer="keep")
    assert (
        "Ada wins the seat in Final again." in correct_night(night, *people, answer="keep").effect
    )
    client.force_login(director)
    taking = {"seat": bob.won_seats.get().pk, "action": "take_back", "reason": "On reflection"}
    for words in ("seat is taken back", "can no longer be taken back"):
        assert words in client.post(desk_url("won_seats", final), taking, follow=True).text
    sweep()
    assert (entered(final), house()) == ({"Ada": "seat"}, 5_00)


def test_a_seat_that_has_been_played_stays_and_the_new_winner_gets_its_price(
    director, people, qualify
):
    (ada, bob, *rest), final = people, make_final(director)
    night = qualify()
    play_night(final, ada, *rest)
    preview = correct_night(night, bob, ada, *rest)
    assert "they keep it, and the house pays its 45.00" in " ".join(preview.effect)
    assert (preview.questions, seats()) == ([], [("Ada", "used"), ("Bob", "paid")])


def test_a_disqualification_asks_too_and_takes_back_a_price_that_was_paid(
    client, director, people, qualify
):
    ada, final = people[0], make_final(director)
    night = qualify()
    order(final, "cancel")
    client.force_login(director)
    query = f"?entry={night.entries.get(user=ada).pk}"
    assert "Take it back from their wallet" in give_order(client, night, "disqualify", query).text
    assert seats() == [("Ada", "paid")]
    give_order(
        client, night, "disqualify", query, **{f"won_seat_{ada.won_seats.get().pk}": "take_back"}
    )
    sweep()
    assert (seats(), seat_money(ada), house()) == ([("Ada", "taken_back"), ("Bob", "paid")], 0, 0)


def test_a_qualifier_that_is_reopened_and_cancelled_refunds_everybody(director, clock):
    make_final(director, **later(clock))
    room = Evening(clock, 8, director=director, prizes=PRIZES)
    room.order("start")
    room.play_to_the_end()
    first = room.event.bracket.rounds.first().matches.first()
    room.correct(first, {guest: 500 + guest for guest in range(1, 9)})
    assert (room.event.status, [status for _, status in seats()]) == ("running", ["taken_back"])
    room.order("cancel")
    assert (sum(owing.open_sums(room.event).values()), house()) == (80_00, 0)


def test_the_desk_enters_a_holder_and_only_a_director_pays_a_seat_out(director, people, qualify):
    final, ada, cashier = make_final(director), people[0], Client()
    cashier.force_login(member("Cashier"))
    qualify()
    entering.withdraw(final.pk, ada)
    page, seat = desk_url("won_seats", final), {"seat": ada.won_seats.get().pk, "reason": "Ill"}
    assert cashier.post(page, seat | {"action": "pay"}).status_code == 403
    assert "Take no money" in cashier.post(page, seat | {"action": "enter"}, follow=True).text
    assert entered(final) == {"Ada": "seat"}
    entering.withdraw(final.pk, ada)
    cashier.force_login(director)
    for _ in range(2):
        cashier.post(page, seat | {"action": "pay"})
    assert (seats(), seat_money(ada)) == ([("Ada", "paid")], 45_00)
    cashier.force_login(ada)  # Her page still offers the seat.
    late = cashier.post(f"{final.get_absolute_url()}enter/", {"won_seat": ""}, follow=True)
    assert ("You no longer hold that seat" in late.text, entered(final)) == (True, {})


def test_nobody_enters_on_a_seat_that_they_do_not_hold(director, people):
    final = make_final(director)
    [applicant] = applicants.of(people[:1])
    with pytest.raises(NotAllowedError, match="holds no won seat"), changing(final.pk) as event:
        entering.admit(event, [entering.Admission(applicant, None, tender="seat")], director)


def test_pages_link_qualifiers_and_their_event_but_name_no_private_one(
    client, director, people, qualify
):
    final, hidden = make_final(director), make_final(director, name="Hush", private=True)
    night = qualify()
    qualify(*reversed(people), name="Secret Night", private=True)
    coming = make_night(director, name="Next Night", prizes=PRIZES)
    page = client.get(final.get_absolute_url()).text
    listed = page[page.index('id="qualifiers"') : page.index('id="about"')]
    assert night.get_absolute_url() in listed
    assert "Next Night" in listed
    assert "Ada" in listed
    assert "Dee" not in listed
    assert "ecret" not in page
    assert f'href="{final.get_absolute_url()}"' in client.get(coming.get_absolute_url()).text
    night = qualify(prizes=[{"places": [{"seat_in": "hush"}]}])
    event, api = night.get_absolute_url(), f"/api/v1/tournaments/{night.slug}/"
    for address in (
        event,
        f"{event}rules/",
        f"{event}standings.csv",
        f"{api}plan/",
        f"/players/{people[0].pk}/",
    ):
        text = client.get(address).text.lower()
        assert "private" in text, address
        assert "hush" not in text, address
    client.force_login(people[0])
    assert client.get(hidden.get_absolute_url()).status_code == 200


def test_weekly_qualifiers_follow_a_weekly_event_and_stop_before_a_single_one(
    director, people, qualify, clock
):
    final = make_final(director, starts_at=clock.now + timedelta(days=3), repeats_weekly=True)
    second = qualify(repeats_weekly=True).successor
    go_to(final, clock, final.starts_at)
    assert targets.qualifiers(final.successor) == [second]
    play_night(second, *reversed(people))
    assert (entered(final), entered(final.successor)) == ({"Ada": "seat"}, {"Dee": "seat"})
    make_final(director, name="Once", starts_at=clock.now + timedelta(days=3))
    last = qualify(repeats_weekly=True, prizes=[{"places": [{"seat_in": "once"}]}])
    assert not Event.objects.filter(previous=last).exists()
    assert "Its seats are in Once" in last.acts.get(action="Could not open the next event").detail


def test_the_audit_finds_a_seat_that_was_changed(director, people, qualify, clock):
    make_final(director, **later(clock))
    qualify()
    [seat] = WonSeat.objects.all()
    for change, words in (
        ({"entry": people[2].entries.get()}, "do not follow from its places"),
        ({"worth": 1}, "the ledger holds 4500 for won seats"),
        ({"price": 1}, "its pool paid 4500 for seats"),
        ({"status": "used"}, "its used seats are not one for each attempt"),
    ):
        WonSeat.objects.update(**change)
        assert words in " ".join(audit_problems())
        seat.save()


@pytest.mark.parametrize("is_found", [True, False])
def test_a_sale_to_a_holder_takes_no_money(client, director, people, qualify, is_found):
    final, ada = make_final(director), people[0]
    qualify()
    entering.withdraw(final.pk, ada)
    client.force_login(director)
    if is_found:
        page = client.get(desk_url("sale", final, final.entries.get().pk))
        assert "A seat that they won pays for the entry." in page.text
        sold = resend(client, page)
    else:
        page = client.get(desk_url("walk_in", final))
        sold = resend(client, page, name="Ada", email=ada.email)
    assert "so keep no money for the entry.<" in client.get(sold.url).text
    assert (entered(final), report.totals(final)["Cash in the till"]) == ({"Ada": "seat"}, 0)
    assert final.acts.first().detail == "Won seat. Checked in."


def test_a_rehearsal_makes_up_a_free_event_for_its_seats(director):
    night = make_night(director, prizes=PRIZES)
    simulation.make_up_targets(night)
    assert [(one.seat_in, one.seat_price) for one in prize_pool.paid_places(night)[:1]] == [
        ("final", 0)
    ]
    assert Event.objects.get(slug="final").status == "open"


def test_an_account_with_a_seat_that_is_worth_real_money_cannot_close(settings, director, clock):
    settings.CUTCARD_CURRENCY = "EUR"
    final, ada = make_final(director, **later(clock)), make_user("Ada")
    play_night(make_night(director, prizes=PRIZES), ada, make_user("Bob"))
    with pytest.raises(NotAllowedError, match="You hold a won seat in Final"):
        standing.close(ada)
    seat_holders.pay_price(final.pk, ada.won_seats.get().pk, by=director, reason="Leaving")
    with pytest.raises(NotAllowedError, match=r"Withdraw the €45\.00"):
        standing.close(ada)


@pytest.mark.sqlite
def test_looking_for_due_seats_builds_no_query_and_reads_no_other_event(director, monkeypatch):
    def look():
        seat_holders.attend(night.pk)
        assert seat_holders.due_events() == []

    night = make_night(director)
    look()
    steps = sqlite_steps(look)
    for _ in range(3):
        make_night(director)
    monkeypatch.setattr(seat_holders, "_due", None)
    assert sqlite_steps(look) == steps


@pytest.mark.sqlite
def test_a_key_for_a_repeated_payment_costs_the_same_whatever_else_was_sold(people, qualify):
    for number in range(9):
        play_money.grant(people[0], 1, f"again:{number}")
    finding = partial(payments.next_key, "again:")
    qualify()
    steps = sqlite_steps(finding)
    qualify()
    assert (finding(), sqlite_steps(finding)) == ("again:9", steps)
