from datetime import UTC, date, datetime, timedelta

import pytest

from accounts import standing
from accounts.bots import bot_users
from accounts.models import User
from accounts.profiles import personal_data
from core.errors import NotAllowedError
from tests.support.events import (
    admit,
    audit_problems,
    enter_all,
    funded_users,
    go_to,
    make_event,
    pool_balance,
)
from tests.support.people import make_staff, make_user
from tournaments.entries import clashes, entering, waitlist
from tournaments.events import changes, locks
from tournaments.models import Entry, Event
from tournaments.money import add_ons
from tournaments.outbox import mail
from tournaments.running.locking import changing
from wallet import ledger, spending
from wallet.models import Transaction
from wallet.play_money import STARTING_BALANCE

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]


def status(event, user):
    return entering.find(event, user).status


def spent(user):
    return STARTING_BALANCE - ledger.wallet_balance(user)


@pytest.fixture
def full():
    """An event with two seats taken, and three people waiting."""
    event, users = make_event(capacity=2, offer_minutes=10), funded_users(5)
    enter_all(event, users[:2])
    for user in users[2:]:
        entering.join_waitlist(event.pk, user)
    return event, users


@pytest.mark.parametrize(("zone", "old_enough"), [("Asia/Tokyo", True), ("UTC", False)])
def test_M1_age_counts_on_the_events_day_in_its_zone(zone, old_enough):
    event = make_event(starts_at=datetime(2030, 3, 9, 20, tzinfo=UTC), time_zone=zone)
    user = make_user(born=date(2012, 3, 10))
    if old_enough:
        assert entering.enter(event.pk, user).status == "entered"
    else:
        with pytest.raises(NotAllowedError, match="18 or older"):
            entering.enter(event.pk, user)


def test_M1_an_event_may_ask_for_more_than_18():
    event, user = make_event(min_age=21), make_user(born=date(2010, 1, 1))
    for ask in (entering.enter, entering.join_waitlist):
        with pytest.raises(NotAllowedError, match="21 or older"):
            ask(event.pk, user)


def test_M1_a_refused_player_is_refunded_and_cannot_come_back():
    event, user = make_event(), make_user()
    entry = entering.enter(event.pk, user)
    with changing(event.pk) as event:
        entering.release(event, entry, Entry.Status.REFUSED, "Refused")
    entering.withdraw(event.pk, user)
    for ask in (entering.enter, entering.join_waitlist):
        with pytest.raises(NotAllowedError, match="refused"):
            ask(event.pk, user)
    assert spent(user) == 0


def test_the_director_cannot_play():
    director = make_user()
    with pytest.raises(NotAllowedError, match="director"):
        entering.enter(make_event(director=director).pk, director)


def test_M2_the_buy_in_goes_to_the_pool_and_the_fee_to_the_house_once():
    event, user = make_event(), make_user()
    assert entering.enter(event.pk, user) == entering.enter(event.pk, user)
    house = ledger.balance(ledger.house_account())
    assert (spent(user), pool_balance(event), house) == (11_00, 10_00, 1_00)


def test_a_free_event_moves_no_money(settings):
    settings.CUTCARD_CURRENCY = "EUR"
    event, user = make_event(buy_in=0, fee=0), make_user()
    assert entering.enter(event.pk, user).status == "entered"
    entering.withdraw(event.pk, user)
    assert not Transaction.objects.exists()


def test_too_little_money_takes_no_seat():
    event = make_event(buy_in=STARTING_BALANCE)
    with pytest.raises(NotAllowedError, match="Not enough money"):
        entering.enter(event.pk, make_user())
    assert not event.entries.exists()


def test_the_spending_limit_covers_entries_and_add_ons():
    event, (user,) = make_event(), funded_users(1)
    spending.set_limit(user, 15_00, 7)
    entering.enter(event.pk, user)
    with pytest.raises(NotAllowedError, match="spending limit"):
        add_ons.buy(event.pk, user, 1)
    with pytest.raises(NotAllowedError, match="spending limit"):
        enter_all(make_event(), [user])


def test_M6_withdrawing_refunds_everything_and_entering_again_pays_again():
    event, user = make_event(), make_user()
    for _ in range(2):
        entering.enter(event.pk, user)
        add_ons.buy(event.pk, user, 1)
        assert spent(user) == 16_00
        entering.withdraw(event.pk, user)
        entering.withdraw(event.pk, user)
        assert spent(user) == 0
    assert audit_problems() == []


def test_M6_registration_closes_by_the_clock_even_if_the_task_is_late(clock):
    event, (early, late) = make_event(), funded_users(2)
    clock.now = event.starts_at - timedelta(minutes=5, microseconds=1)
    entering.enter(event.pk, early)
    clock.advance(0.000_001)
    for ask, user in [
        (entering.enter, late),
        (entering.join_waitlist, late),
        (entering.withdraw, early),
    ]:
        with pytest.raises(NotAllowedError, match="has closed"):
            ask(event.pk, user)


def test_a_free_seat_is_held_for_the_first_in_line(full):
    event, (first, _, next_up, after, _) = full
    entering.withdraw(event.pk, first)
    assert status(event, next_up) == "offered"
    assert waitlist.place_in_line(entering.find(event, after)) == 1
    for jumper in (after, first, make_user()):
        with pytest.raises(entering.FullError):
            entering.enter(event.pk, jumper)
    assert spent(next_up) == 0
    entering.enter(event.pk, next_up)
    assert (status(event, next_up), spent(next_up)) == ("entered", 11_00)


def test_an_offer_that_is_declined_or_expires_goes_to_the_next(full, clock):
    event, (first, _, decliner, sleeper, last) = full
    entering.withdraw(event.pk, first)
    entering.withdraw(event.pk, decliner)
    assert status(event, sleeper) == "offered"
    clock.advance(600)
    with pytest.raises(entering.FullError):
        entering.enter(event.pk, sleeper)
    event.refresh_from_db()
    go_to(event, clock, event.due_at)
    assert [status(event, user) for user in (sleeper, last)] == ["lapsed", "offered"]


def test_the_waitlist_ends_with_registration(full, clock):
    event, users = full
    go_to(event, clock, event.starts_at - timedelta(minutes=5))
    assert [status(event, user) for user in users] == ["entered"] * 2 + ["lapsed"] * 3


def test_a_ban_refunds_open_entries_and_offers_the_seat_on(full):
    event, users = full
    standing.ban(users[0], "Collusion", by=make_staff("Judge"))
    assert (spent(users[0]), status(event, users[2])) == (0, "offered")


def admit_at_the_desk(event_id, user):
    with changing(event_id) as event:
        admit(event, user)


@pytest.mark.parametrize("ask", [entering.enter, entering.join_waitlist, admit_at_the_desk])
def test_an_exclusion_holds_against_a_request_that_loaded_the_player_before_it(ask):
    event, (stale,) = make_event(), funded_users(1)
    standing.exclude(User.objects.get(pk=stale.pk), 30)
    with pytest.raises(NotAllowedError, match="self-excluded"):
        ask(event.pk, stale)


def test_an_account_with_an_open_entry_cannot_be_closed():
    event, user = make_event(), make_user()
    entering.enter(event.pk, user)
    with pytest.raises(NotAllowedError, match="You are in Friday Night"):
        standing.close(user)


def test_a_clash_must_be_confirmed():
    first, user = make_event(name="Early Bird"), make_user()
    entering.enter(first.pk, user)
    entering.enter(make_event(in_person=True).pk, user)
    entering.enter(make_event(starts_at=first.starts_at + timedelta(hours=3)).pk, user)
    entering.enter(make_event(sit_and_go=True, capacity=6).pk, user)
    second = make_event(starts_at=first.starts_at + timedelta(minutes=2))
    with pytest.raises(clashes.ClashError, match=r"same time as Early Bird\. Confirm"):
        entering.enter(second.pk, user)
    assert entering.enter(second.pk, user, despite_clashes=True).status == "entered"


def test_bots_never_play_for_real_money(settings):
    settings.CUTCARD_CURRENCY = "EUR"
    for prize in ({"buy_in": 1_00}, {"buy_in": 0, "fee": 0, "guarantee": 1_00}):
        with pytest.raises(NotAllowedError, match="Bots never"):
            entering.enter(make_event(**prize).pk, bot_users(1)[0])


def test_offers_never_take_an_event_past_its_capacity(full):
    event, users = full
    event.capacity = 4
    changes.save_changes(event, make_staff("Dora"))
    assert [status(event, user) for user in users[2:4]] == ["offered"] * 2
    stored, event.capacity = Event.objects.get(), 2
    assert "on offer to the waitlist: 2" in locks.broken_promises(stored, event)["capacity"]
    Event.objects.update(capacity=2)  # As an earlier release let a director do.
    with pytest.raises(entering.FullError):
        entering.enter(event.pk, users[2])


def test_an_entry_with_its_add_on_is_refused_by_their_sum():
    event, [user] = make_event(buy_in=STARTING_BALANCE - 4_00), funded_users(1)
    with pytest.raises(NotAllowedError, match=r"needs 1,002.00.*holds 1,000.00"):
        entering.enter(event.pk, user, add_on=True)
    spending.set_limit(user, 15_00, 7)
    with pytest.raises(NotAllowedError, match=r"You have 15.00"):
        entering.enter(make_event().pk, user, add_on=True)
    assert not Entry.objects.exists()


def test_mail_and_the_data_download_give_the_sums_as_they_were_paid(mailoutbox):
    event, [user] = make_event(), funded_users(1)
    entering.enter(event.pk, user, add_on=True)
    mail.send_due()
    assert "You paid 16.00 in play money, with the add-on." in mailoutbox[0].body
    Entry.objects.update(prize=12_00)
    assert personal_data(user)["entries"][0]["prize"] == "12.00"
