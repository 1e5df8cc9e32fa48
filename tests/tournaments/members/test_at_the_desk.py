from datetime import date
from uuid import uuid4

import pytest

from accounts import member_records, standing
from accounts.models import User
from tests.support.counting import statements
from tests.support.desk import hidden_fields, member
from tests.support.people import make_user
from tests.tournaments.desk.front.conftest import words
from tests.tournaments.members.conftest import guest, member_url


@pytest.fixture
def zoe(club):
    return guest("Zoë Ray", member_number="00123", born=date(1980, 4, 3))


@pytest.fixture
def desk(club):
    return club.desk(club.night())


def walk_ins():
    return User.objects.filter(kind="walk_in").count()


def test_a_scanned_card_enters_a_returning_guest_once(club, zoe, desk):
    club.night(zoe)
    guest("Other", member_number="123")
    found = desk.get("sell", q=";00123?")
    assert (found.context["meant_user"], len(found.context["returning"])) == (zoe, 1)
    assert "No. 00123 Born 3 Apr 1980 1 event" in words(found)
    assert "Enter (11.00)" in words(desk.get("players", q="zoe"))
    sent = hidden_fields(desk.get("walk_in", member=zoe.pk)) | {"phone": "555 0142"}
    assert "Zoë Ray is entered" in desk.post("walk_in", f"?member={zoe.pk}", **sent).text
    for again in (sent, sent | {"token": uuid4()}):
        assert "Already entered by Cass" in desk.post("walk_in", f"?member={zoe.pk}", **again).text
    assert (desk.event.entries.get().user.phone, walk_ins()) == ("555 0142", 2)
    assert desk.get("sell", q="%00123?").context["meant"].user == zoe


def test_enter_serves_nobody_on_part_of_a_number_or_of_a_strangers_name(zoe, desk):
    assert desk.get("sell", q="zoe").context["meant_user"] is None
    assert desk.get("sell", q="zoe ray").context["meant_user"] == zoe
    desk.post("walk_in", f"?member={zoe.pk}", token=uuid4())
    assert desk.get("sell", q="123").context["meant"] is None
    assert desk.get("sell", q=";0999?").context["as_new"] == "member_number=0999"
    assert "could not be read" in desk.get("sell", q=";E?").text


@pytest.mark.parametrize("typed", ["zoe ray", "Ray, Zoë"])
def test_a_namesake_is_made_only_on_purpose(zoe, desk, typed):
    assert "been here before" in desk.get("walk_in", name=typed).text
    asked = desk.walk_in(typed, phone="555 0142")
    assert ("say who it is" in asked.text, "555 0142" in asked.text, walk_ins()) == (True, True, 1)
    assert "is entered" in desk.walk_in(typed, who="new", token=(token := uuid4())).text
    assert "Already entered" in desk.walk_in(typed, who="new", token=token).text
    desk.walk_in(typed, who=zoe.pk)
    assert (walk_ins(), desk.event.entries.filter(user=zoe).count()) == (2, 1)


def test_a_card_belongs_to_one_person_and_is_no_name(zoe, desk):
    page = desk.walk_in("Ann", member_number=";00123?", who="new")
    assert "This number belongs to Zoë Ray" in page.text
    assert "Type their name here" in desk.walk_in(";555?").text
    assert desk.names() == []


def test_a_date_of_birth_given_later_is_checked_too(desk):
    kid = guest("Kid")
    page = desk.post("walk_in", f"?member={kid.pk}", token=uuid4(), born="2012-03-03")
    assert ("must be 18 or older" in page.text, desk.names()) == (True, [])


@pytest.mark.parametrize("bar", ["Banned", "Self-excluded until"])
def test_a_barred_walk_in_is_recognised(club, zoe, desk, bar):
    if bar == "Banned":
        standing.ban(zoe, "Cheating", by=club.director)
    else:
        club.client.post(member_url("exclude", zoe), {"days": 30, "asked": "on"})
    found = words(desk.get("sell", q="zoe"))
    assert (bar in found, "Enter (11.00)" in found) == (True, False)
    new = {"who": "new", "id_checked": "on"}
    assert f"Zoë Ray cannot be entered. {bar}" in desk.walk_in("Zoe Ray", who=zoe.pk).text
    assert "check their ID" in desk.walk_in("Zoe Ray", who="new").text
    assert "the details of somebody" in desk.walk_in("Ray Zoe", born="1980-04-03", **new).text
    assert "Somebody of this name cannot be entered" in desk.upload("Name\nZOE RAY\n").text
    assert desk.names() == []
    desk.walk_in("Zoe Ray", **new)
    assert desk.entry("Zoe Ray").user.id_checked_by == club.cashier


def test_the_desk_is_not_told_why_a_player_cannot_enter_nor_their_age(club, desk):
    standing.exclude(ada := make_user("Ada"), 30)
    for page in (desk.get("sell", q="ada"), club.client.get(member_url("change", ada))):
        assert "Cannot be entered" in page.text
        assert not [part for part in ("xclu", "1990") if part in words(page)]


def test_the_public_sees_only_the_public_name(club, desk):
    details = {"member_number": "98765", "phone": "555 0142", "no_profile": "on"}
    slip = desk.walk_in("Zoë Quayle", public_name="Zed", **details)
    assert "Zoë Quayle (Zed)" in words(slip)
    desk.walk_in("Bo")
    zed, event = desk.entry("Zed").user, desk.event
    club.finish(event, zed)
    assert "Zoë Quayle" in desk.get("owed").text
    club.client.logout()
    page = event.get_absolute_url()
    parts = ("", "bracket/", "standings/", "standings.csv", "rounds/1/proof.json")
    addresses = [*(page + part for part in parts), f"/api/v1/tournaments/{event.slug}/standings/"]
    for address in addresses:
        text = club.client.get(address).text
        assert "Zed" in text, address
        assert not [part for part in ("Quayle", "98765", "555 0142") if part in text], address
    searches = [club.client.get(f"{page}standings/", {"q": one}).text for one in ("zed", "quayle")]
    assert ["Zed</bdi>" in one for one in searches] == [True, False]
    assert "Zed" not in club.client.get(f"/players/{zed.pk}/").text


def test_a_record_is_edited_without_undoing_another_desks_change(club, zoe):
    address, other = member_url("change", zoe), guest("Other", member_number="9")
    opened = hidden_fields(club.client.get(address))
    sent = opened | {"action": "save", "name": zoe.name, "member_number": "00123"}
    sent |= {"legal_name": zoe.name, "born": "1980-04-03", "has_public_profile": "on"}
    assert f"belongs to {other}" in club.client.post(address, sent | {"member_number": "9"}).text
    club.client.post(address, sent | {"name": "Zed"})
    assert "changed while your page" in club.client.post(address, sent | {"phone": "55501"}).text
    for _ in range(2):
        page = club.client.post(address, {"action": "check_id"}, follow=True)
    assert "ID checked by Cass" in words(page)
    changes = [line.change_message for line in page.context["changes"]]
    assert changes == ["Checked their ID.", "Changed: public name, legal name."]
    assert page.context["member"].desk_name == "Zoë Ray"


def test_the_desk_cannot_change_an_address_or_a_players_name(club):
    ada, bo = make_user("Ada"), guest("Bo", email="bo@example.com")
    for one in (ada, bo):
        sent = {"action": "save", "name": "Bo", "email": "cass@example.org", "phone": "55501"}
        club.client.post(member_url("change", one), sent)
    found = User.objects.filter(phone="55501").order_by("pk").values_list("name", "email")
    assert list(found) == [("Ada", "ada@example.com"), ("Bo", "bo@example.com")]


def test_each_winners_total_for_a_year(club, zoe, clock):
    bo, again = guest("=Bo"), guest("Zoe R")
    first = club.finish(club.night(zoe, bo), zoe)
    club.finish(club.night(again, bo, "Cy"), again)
    club.finish(club.night(zoe, bo), bo)
    club.merge(zoe, again)
    clock.advance(400 * 24 * 3600)
    club.finish(club.night(zoe, bo), bo)
    club.client.force_login(club.cashier)
    sheet = club.client.get(member_url("winnings"), {"year": first.ended_at.year})
    assert sheet.text.splitlines()[1:] == [
        "Zoë Ray,Zoë Ray,00123,1980-04-03,,,,2,50.00,0.00,0.00,50.00,33.00,PLAY",
        "'=Bo,'=Bo,,,,,,1,20.00,0.00,0.00,20.00,33.00,PLAY",
    ]
    assert club.client.get(member_url("winnings"), {"year": "0000"}).status_code == 404


def test_a_search_takes_as_many_statements_for_many_people_as_for_one(club, zoe, desk):
    def search():
        desk.get("sell", q="zoe")
        club.client.get(member_url("changelist"), {"q": "zoe"})

    search()
    few = len(statements(search))
    for number in range(30):
        guest(f"Zoe {number}")
    assert len(statements(search)) == few


@pytest.mark.parametrize(("job", "is_added"), [("Desk cashier", False), ("Cashier", True)])
def test_who_may_give_a_walk_in_an_address(db, job, is_added):
    member_records.fill_in(bo := guest("Bo"), {"email": "bo@example.com"}, by=member(job))
    bo.refresh_from_db()
    assert bool(bo.email) == is_added
