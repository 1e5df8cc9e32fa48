"""A won seat belongs to two events, whose staff work at the same time under different locks."""

from contextlib import suppress
from functools import partial

import pytest

from core.errors import NotAllowedError
from tests.support.desk import member
from tests.support.events import audit_problems
from tests.support.people import make_user
from tests.support.qualifiers import correct_night, make_final, make_night, play_night, sweep
from tests.support.races import at_once, meeting_after
from tournaments.entries import entering, seat_holders
from tournaments.events import terms
from tournaments.money import payouts
from wallet import ledger

pytestmark = pytest.mark.django_db(transaction=True)


def seat_in(slug):
    return [{"places": [{"seat_in": slug}]}]


def test_two_directors_pay_out_one_seat(race, clock):
    director, ada = member("Director"), make_user("Ada")
    final = make_final(director)
    night = play_night(make_night(director, prizes=seat_in("final")), ada, make_user("Bob"))
    entering.withdraw(final.pk, ada)
    seat = ada.won_seats.get()

    def paying(event):
        with suppress(NotAllowedError):
            seat_holders.pay_price(event.pk, seat.pk, by=director, reason="Cannot come")

    race.run([partial(paying, night), partial(paying, final)], checks=[(seat_holders, "_held")])
    assert ledger.wallet_balance(ada) == (45_00 if race.guarded else 90_00)
    assert (audit_problems() == []) == race.guarded


@pytest.mark.postgresql
def test_two_qualifiers_that_take_from_the_same_wallets_in_opposite_order(monkeypatch, clock):
    director, ada, bob = member("Director"), make_user("Ada"), make_user("Bob")
    final = make_final(director)
    prizes = [{"places": [{"seat_in": "final", "amount": 2_00}, {"amount": 1_00}]}]
    nights = [make_night(director, prizes=prizes) for _ in range(2)]
    play_night(nights[0], ada, bob)
    play_night(nights[1], bob, ada)
    monkeypatch.setattr(payouts, "take_back_prize", meeting_after(payouts.take_back_prize))
    at_once(
        partial(correct_night, nights[0], bob, ada, answer="keep"),
        partial(correct_night, nights[1], ada, bob, answer="keep"),
    )
    sweep()
    assert terms.entered(final).count() == 2
    assert [ledger.wallet_balance(user) for user in (ada, bob)] == [48_00, 48_00]
    assert audit_problems() == []
