"""The desk's pages and the public ones agree about a reservation, a refund and a won seat."""

import pytest
from django.test import Client
from django.urls import reverse

from accounts.models import User
from tests.support.desk import desk_url
from tests.support.people import make_staff, make_user
from tests.support.qualifiers import make_final, make_night, play_night
from tests.tournaments.desk.front.conftest import Desk, words
from tests.tournaments.members.conftest import guest, member_url
from tournaments.entries import entering
from tournaments.money import report
from tournaments.staff import roles


def test_a_reservation_is_no_sale_and_is_offered_no_add_on(desk):
    desk.walk_in("Ann")
    entering.enter(desk.event.pk, pat := make_user("Pat"), reserve=True)
    assert "1 entry sold, 1 reserved" in words(desk.get("sell"))
    (own := Client()).force_login(pat)
    assert 'id="add-on"' not in own.get(desk.event.get_absolute_url()).text


def test_a_refund_is_not_called_cash_before_it_is_chosen(desk):
    desk.walk_in("Ann", tender="card")
    entering.withdraw(desk.event.pk, desk.entry("Ann").user)
    assert "Refund (11.00)" in words(desk.get("owed"))


@pytest.fixture
def night(desk):
    final = make_final(desk.event.director)
    places = [{"seat_in": final.slug}, {"share": 100_00}]
    night = make_night(desk.event.director, buy_in=30_00, prizes=[{"places": places}])
    return play_night(night, guest("Ann", member_number="7"), guest("Bo"))


def test_a_won_seat_is_on_the_receipt_and_the_members_record(desk, night):
    ann, bo = night.entries.order_by("place")
    for address in (desk_url("receipt", night, ann.pk), member_url("change", ann.user)):
        assert "won a seat in final" in words(desk.client.get(address)).lower()
    receipt = words(desk.client.get(desk_url("receipt", night, bo.pk)))
    assert "It is still to be paid at the desk" in receipt


def test_an_import_takes_no_cash_from_a_seats_holder(desk, night):
    seat = night.entries.get(place=1).won_seats.get()
    entering.withdraw(seat.target_id, seat.holder)
    at_the_final = Desk(desk.client, seat.target, desk.user)
    previewed = at_the_final.upload("Name,Member number,Paid by\nAnn,7,cash\nCy,,cash\n")
    assert previewed.context["preview"].money == "45.00 paid in cash, 45.00 paid by a won seat"
    assert "Give back anything that they paid" in previewed.text
    at_the_final.confirm(previewed)
    assert at_the_final.names() == ["Ann", "Cy"]
    assert report.totals(seat.target)["Cash in the till"] == 45_00


def test_no_public_page_links_to_a_profile_that_is_not_there(night):
    User.objects.filter(name="Ann").update(has_public_profile=False)
    ann, bo = night.entries.order_by("place")
    for path in ("", "standings/", "bracket/?player={}"):
        for entry, is_linked in ((ann, False), (bo, True)):
            page = Client().get(night.get_absolute_url() + path.format(entry.entrant.number))
            assert (reverse("tournaments:profile", args=[entry.user_id]) in page.text) == is_linked


def test_a_ban_from_a_members_record_leads_back_to_it(client, db):
    client.force_login(make_staff("Pit", roles.VIEW, roles.WORK_DESK, "accounts.ban_user"))
    hal = guest("Hal")
    done = client.post(reverse("admin:accounts_user_ban", args=[hal.pk]), {"reason": "Cheating"})
    assert done.url == member_url("change", hal)
