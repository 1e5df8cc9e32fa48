from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from benchmarks import staging
from bracket.models import Berth
from tests.support.events import enter_all, go_to, make_event
from tests.support.people import make_user
from tests.tournaments.desk.front import rooms
from tournaments import audit
from tournaments.models import Entry
from tournaments.money import payouts
from tournaments.running.locking import changing
from wallet import audit as wallet_audit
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
    for _ in range(2):
        assert "Ann is entered." in desk.walk_in("Ann", token=token).text
    assert "already entered" in desk.walk_in("ANN").text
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
    press(desk, "add_on", entry, round=1)
    shown = desk.get("remove", entry=entry.pk)
    assert shown.context["refund"] == (5_00, 11_00)
    query, token = f"?entry={entry.pk}", uuid4()
    assert "This field is required" in desk.post("remove", query, token=token).text
    for _ in range(2):
        assert "removed and refunded" in desk.post("remove", query, token=token, reason="Ill").text
    assert (desk.names(), cash_in_the_till()) == ([], 0)
    assert ledger.wallet_balance(entry.user) == 1_000_00
    assert desk.event.acts.get(action="Removed an entry").reason == "Ill"


def test_M5_an_add_on_is_sold_once_a_round(desk):
    rooms.fill(desk.event, ["Ann", "Bo", "Cy"])
    for _ in range(2):
        page = press(desk, "add_on", desk.entry("Ann"), round=1)
    assert page.text.count("Sell add-on") == 2
    rooms.seat(desk.event)
    assert press(desk, "add_on", desk.entry("Bo"), round=1).text.count("Sell add-on") == 1
    assert "not on offer" in press(desk, "add_on", desk.entry("Cy"), round=2).text
    chips = dict(Berth.objects.values_list("entrant__user__name", "chips"))
    assert chips == {"Ann": 600, "Bo": 600, "Cy": 500}
    assert (cash_in_the_till(), desk.log().count("Sold an add-on")) == (43_00, 2)


def finished(event):
    rooms.fill(event, ["Ann", "Bo", "Cy"])
    rooms.seat(event)
    rooms.play_out(event)
    return event.entries.get(place=1)


def test_a_prize_is_paid_once_and_again_only_after_a_correction(desk):
    winner = finished(desk.event)
    for _ in range(2):
        press(desk, "pay_prize", winner, prize=winner.prize_payment_id)
    assert cash_in_the_till() == 33_00 - winner.prize
    stale, prize = winner.prize_payment_id, winner.prize
    with changing(desk.event.pk) as event:
        payouts.take_back_prize(event, Entry.objects.get(pk=winner.pk), "Miscounted", None)
        payouts.pay_out(event)
    assert "This prize has changed" in press(desk, "pay_prize", winner, prize=stale).text
    assert cash_in_the_till() == 33_00
    winner.refresh_from_db()
    assert "Paid in cash" in press(desk, "pay_prize", winner, prize=winner.prize_payment_id).text
    assert (cash_in_the_till(), ledger.wallet_balance(winner.user)) == (33_00 - prize, 0)
    assert [*audit.problems(), *wallet_audit.problems()] == []
    assert not any(winner.user.name in act.detail for act in desk.event.acts.all())


def test_a_prize_that_has_left_the_wallet_is_not_paid_and_no_balance_is_told(desk):
    winner = finished(desk.event)
    spent = winner.prize - 1_23
    legs = [(ledger.player_account(winner.user), -spent), (ledger.house_account(), spent)]
    ledger.post("elsewhere", ledger.Kind.ENTRY, "Another event", legs)
    page = press(desk, "pay_prize", winner, prize=winner.prize_payment_id)
    assert "Do not pay" in page.text
    assert "1.23" not in page.text
    assert cash_in_the_till() == 33_00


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
    press(desk, "add_on", desk.event.entries.get(user=buyer), round=2)
    rows = desk.get("players").context["rows"]
    assert others
    offered = {row.entry.user_id: row.offer.round_number for row in rows if row.offer}
    assert offered == dict.fromkeys(others, 2)
