from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from benchmarks import staging
from bracket.models import Berth
from tests.support.events import enter_all, go_to, make_event
from tests.support.people import make_user
from tests.tournaments.desk.front import rooms
from wallet import ledger


def cash_in_the_till():
    lines = ledger.outside_account().lines.exclude(transaction__kind="grant")
    return -ledger.total(lines)


def press(desk, action, entry, **more):
    return desk.post("players", action=action, entry=entry.pk, **more)


def test_a_walk_in_pays_once_even_after_registration_has_closed(desk, clock):
    go_to(desk.event, clock, desk.event.starts_at)
    assert desk.event.status == "closed"
    token = uuid4()
    assert "Ann is entered." in desk.walk_in("Ann", token=token).text
    again = desk.walk_in("Ann", token=token).text
    assert "Already entered by Cass on" in again
    assert "Do not take the money again" in again
    assert "Already entered by Cass on" in desk.walk_in("ANN").text
    entry = desk.event.entries.get()
    assert (entry.user.kind, entry.checked_in) == ("walk_in", True)
    assert not entry.user.has_usable_password()
    assert (cash_in_the_till(), desk.log()) == (11_00, ["Registered a walk-in"])


def test_M1_a_walk_in_who_cannot_enter_leaves_nothing_behind(desk):
    assert "must be 18 or older" in desk.walk_in("Kid", born="2012-03-03").text
    assert "keeps names like" in desk.walk_in("Bot 3").text
    desk.event.capacity = 2
    desk.event.save()
    rooms.fill(desk.event, ["Ann", "Bo"])
    assert "This event is full." in desk.walk_in("Cy").text
    assert User.objects.filter(kind="walk_in").count() == 2
    desk.event = make_event()
    assert "played online" in desk.walk_in("Di").text


def test_only_those_who_checked_in_are_seated(desk):
    for name in ("Ann", "Bo", "Cy"):
        desk.walk_in(name, check_in="")
    for _ in range(2):
        press(desk, "check_in", desk.entry("Ann"))
    desk.post("players", action="undo_all")
    desk.post("players", action="check_in_all")
    assert "2 of 3 checked in" in press(desk, "undo_check_in", desk.entry("Bo")).text
    assert desk.log()[3:] == [
        *("Checked in", "Undid all check-ins", "Checked everybody in", "Undid a check-in")
    ]
    rooms.seat(desk.event)
    assert set(Berth.objects.values_list("entrant__user__name", flat=True)) == {"Ann", "Cy"}
    assert "has begun" in press(desk, "check_in", desk.entry("Bo")).text
    assert "has begun" in desk.walk_in("Di").text
    assert "has begun" in desk.get("remove", entry=desk.entry("Ann").pk).text


def test_M6_removing_returns_money_the_way_that_it_came(desk):
    [entry] = enter_all(desk.event, [make_user("Ann")])
    desk.cash(entry, "add_on")
    shown = desk.get("remove", entry=entry.pk)
    assert shown.context["refund"] == (5_00, 11_00, 0)
    query, token = f"?entry={entry.pk}", uuid4()
    assert "This field is required" in desk.post("remove", query, token=token).text
    form = {"token": token, "reason": "Ill", "handed_back": 5_00}
    assert "has changed" in desk.post("remove", query, **form | {"handed_back": 4_00}).text
    assert "removed and refunded" in desk.post("remove", query, **form).text
    for repeat in (form, form | {"token": uuid4()}):
        assert "Already removed by Cass" in desk.post("remove", query, **repeat).text
    assert (desk.names(), cash_in_the_till()) == ([], 0)
    assert ledger.wallet_balance(entry.user) == 1_000_00
    assert desk.event.acts.get(action="Removed an entry").reason == "Ill"


def test_M5_an_add_on_is_sold_once_a_round(desk):
    rooms.fill(desk.event, ["Ann", "Bo", "Cy"])
    page = desk.cash_page(desk.entry("Ann"))
    assert "Ann has the add-on" in desk.press(page, "add_on").text
    assert "Already sold by Cass" in desk.press(page, "add_on").text
    assert desk.get("players").text.count("Sell add-on") == 2
    rooms.seat(desk.event)
    desk.cash(desk.entry("Bo"), "add_on")
    assert desk.get("players").text.count("Sell add-on") == 1
    assert "not on offer" in desk.cash(desk.entry("Cy"), "add_on", round=2).text
    chips = dict(Berth.objects.values_list("entrant__user__name", "chips"))
    assert chips == {"Ann": 600, "Bo": 600, "Cy": 500}
    assert (cash_in_the_till(), desk.log().count("Sold an add-on")) == (43_00, 2)


def test_directors_get_the_link_that_suits_the_stage(desk, client):
    rooms.fill(desk.event, ["Ann", "Bo"])
    link = f"/admin/tournaments/event/{desk.event.pk}/act/%s/?entry={desk.entry('Ann').pk}"
    assert "/act/" not in desk.get("players").text
    client.force_login(desk.event.director)
    assert link % "refuse" in desk.get("players").text
    rooms.seat(desk.event)
    assert link % "disqualify" in desk.get("players").text


def test_a_large_field_is_searched_and_paged_in_the_same_few_queries(desk):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            desk.get("players")
        return len(captured)

    rooms.fill(desk.event, ["Zoë Ray", "Bo"])
    few = queries()
    users = User.objects.bulk_create(User(name=f"Guest {n}", kind="walk_in") for n in range(500))
    staging.put_in(desk.event, users, 3)
    assert queries() == few
    assert len(desk.get("players", page=11).context["rows"]) == 2
    for words, names in {" ray ZOË": ["Zoë Ray"], "zoe": ["Zoë Ray"], "z.e (": []}.items():
        rows = desk.get("players", q=words).context["rows"]
        assert [row.entry.user.name for row in rows] == names


def test_M5_between_rounds_each_row_has_its_own_players_offer(desk):
    rooms.fill(desk.event, [f"Guest {number}" for number in range(12)])
    rooms.seat(desk.event)
    rooms.score_round(desk.event)
    buyer, *others = Berth.objects.filter(goes="on").values_list("entrant__user", flat=True)
    desk.cash(desk.event.entries.get(user=buyer), "add_on")
    rows = desk.get("players").context["rows"]
    assert others
    offered = {row.entry.user_id: row.offers[0].round_number for row in rows if row.offers}
    assert offered == dict.fromkeys(others, 2)
