"""Sheets that come late, cannot be true, or would disqualify."""

import pytest
from django.test import Client

from bracket.models import Match
from tests.support.desk import desk_url, give_order, match_of, member, room_event
from tests.support.events import audit_problems
from tests.support.forms import inputs_of, resend
from tests.tournaments.api.test_api import api
from tests.tournaments.desk.test_scores import post_result, send, stored
from tournaments.running import lifecycle


@pytest.fixture
def event(director):
    return room_event(director, 3)


@pytest.fixture
def match(event):
    return match_of(event, 1)


@pytest.fixture
def keeper(db):
    client = Client()
    client.force_login(member("Scorekeeper"))
    return client


def by_api(user, event, *chips, version=0, third=(), **more):
    seats = [{"seat": seat, "chips": stack} for seat, stack in enumerate(chips, start=1)]
    seats[2].update(third)
    sheet = {"round": 1, "table": 1, "version": version, "seats": seats} | more
    return api(user)("POST", f"tournaments/{event.slug}/results/", sheet)


@pytest.mark.parametrize("step", ["check", "count", "save"])
@pytest.mark.parametrize("stacks", [(100, 955, 500), (955, 955, 5), ("", 955, "x")])
def test_figures_sent_after_the_result_stay_on_the_page(client, keeper, match, step, stacks):
    post_result(client, match, 100, 900, 500)
    shown = send(keeper, match, step, *stacks, after_hand=19)
    assert "already in" in shown.text
    assert "Post the result" not in shown.text
    assert [inputs_of(shown)[f"chips_{seat}"] for seat in (1, 2, 3)] == list(map(str, stacks))
    assert stored(match, "half_chips") == [200, 1800, 1000]


def test_figures_for_a_table_that_was_wiped_are_given_back(keeper, event, match):
    sheet = keeper.get(desk_url("score", event, match.pk))
    Match.objects.filter(pk=match.pk).delete()
    answer = resend(keeper, sheet, step="check", chips_1="100", chips_3="507.5")
    assert "your figures: seat 1: 100; seat 3: 507.5." in keeper.get(answer.url).text


def test_a_count_never_replaces_a_later_one(keeper, director, event, match):
    send(keeper, match, "count", 100, 200, 300, after_hand=19)
    told = send(keeper, match, "count", 111, 222, 333, after_hand=15)
    again = resend(keeper, told, step="count")
    assert "The count after hand 19 is already in" in again.text
    assert inputs_of(again)["chips_2"] == "222"
    assert by_api(director, event, 111, 222, 333, version=1, after_hand=15).status_code == 409
    assert stored(match, "half_chips") == [200, 400, 600]
    resend(keeper, again, step="count", after_hand=19)  # A recount.
    assert stored(match, "half_chips") == [222, 444, 666]


def tick(page):
    return page.context["doubts"]["seen"]


def test_a_count_that_could_never_have_grown_asks_first(keeper, event, match):
    asked = send(keeper, match, "count", 950_000, 200, 300, after_hand=15)
    assert "Seat 1 has 950,000, but 500 chips can grow to 22,800 at most by hand 15" in asked.text
    assert "Count again" in resend(keeper, asked, step="count").text
    another_slip = resend(keeper, asked, step="count", recounted=tick(asked), chips_2="200000")
    assert "recounted" not in inputs_of(another_slip)
    assert stored(match, "half_chips") == [None] * 3
    resend(keeper, asked, step="count", recounted=tick(asked))
    assert stored(match, "half_chips") == [1_900_000, 400, 600]
    assert "Confirmed: Seat 1 has 950,000" in event.acts.get().detail


def test_a_result_that_could_never_have_grown_asks_first(keeper, match):
    asked = post_result(keeper, match, 950_000, 200, 300)
    assert ("Count again" in asked.text, stored(match, "place")) == (True, [None] * 3)
    resend(keeper, resend(keeper, asked, step="check", recounted=tick(asked)), step="save")
    assert stored(match, "place") == [1, 3, 2]


def test_a_correction_that_could_never_have_grown_says_so(client, match):
    post_result(client, match, 100, 900, 500)
    assert "Seat 1 has 950,000" in send(client, match, "preview", 950_000, 900, 500, version=1).text


def test_the_limit_follows_the_add_on_and_the_hand_of_leaving(director, event, match):
    left = {"out": "sat_out", "left_after": 1}
    assert by_api(director, event, 5, 10, 1000.5, third=left).status_code == 409
    match.berths.filter(seat=3).update(chips=600)
    assert by_api(director, event, 5, 10, 1200, third=left).status_code == 200


def test_the_api_asks_first_too(event, match):
    keeper = member("Scorekeeper")
    asked = by_api(keeper, event, 30_800.5, 200, 300)
    assert (asked.status_code, "despite_impossible_stacks" in asked.text) == (409, True)
    assert by_api(keeper, event, 30_800, 200, 300, after_hand=20).status_code == 200
    sure = by_api(keeper, event, 950_000, 200, 300, version=1, despite_impossible_stacks=True)
    assert [seat["place"] for seat in sure.json()["seats"]] == [1, 3, 2]


def test_no_sheet_on_the_page_disqualifies(client, keeper, event, match):
    for staff in (keeper, client):
        assert "Disqualified" not in staff.get(desk_url("score", event, match.pk)).text
        shown = post_result(staff, match, 100, 200, 900, out_3="disqualified")
        assert "Only the director can disqualify" in shown.text
    assert stored(match, "out") == [""] * 3


def test_by_api_only_a_director_with_a_reason_disqualifies(director, event, match):
    def attempt(user, *stacks, **more):
        return by_api(user, event, *stacks, third={"out": "disqualified"}, **more)

    for user, more in ((member("Scorekeeper"), {"reason": "Phone"}), (director, {})):
        assert "Only the director" in attempt(user, 100, 200, 900, **more).json()["detail"]
    assert "tie across a cut" in attempt(director, 200, 200, 900, reason="Phone").text
    assert not event.bracket.entrants.filter(disqualified=True).exists()
    assert attempt(director, 100, 200, 900, reason="Phone").status_code == 200
    cheat = event.bracket.entrants.get(disqualified=True)
    order = event.acts.get(action="Disqualified")
    assert (order.by, order.player, order.reason) == (director, cheat.user, "Phone")
    assert stored(match, "place") == [2, 1, 3]


def test_a_scorekeeper_may_repeat_the_directors_disqualification(client, event, match):
    entry = match.berths.get(seat=3).entrant.entry
    give_order(client, event, "disqualify", f"?entry={entry.pk}")
    sent = by_api(member("Scorekeeper"), event, 100, 200, 900, third={"out": "disqualified"})
    assert [seat["place"] for seat in sent.json()["seats"]] == [2, 1, 3]


def test_a_disqualification_on_a_sheet_from_an_earlier_release_stands(keeper, event, match):
    match.berths.filter(seat=3).update(out="disqualified", half_chips=1800)
    sheet = keeper.get(desk_url("score", event, match.pk))
    resend(keeper, resend(keeper, sheet, step="check", chips_1=100, chips_2=200), step="save")
    assert stored(match, "out") == ["", "", "disqualified"]
    assert stored(match, "place") == [2, 1, 3]


def test_B8_somebody_who_leaves_the_table_is_recorded_and_does_not_go_on(keeper, director):
    event = room_event(director, 7)
    match = match_of(event, 1)
    stacks, left = (900, 300, 200, 100), {"out_1": "sat_out"}
    assert "Say after which hand" in post_result(keeper, match, *stacks, **left).text
    post_result(keeper, match, *stacks, left_after_1=6, **left)
    lifecycle.advance(event.pk)
    leaver = match.berths.get(seat=1)
    assert (leaver.place, leaver.goes, leaver.entrant.disqualified) == (4, "", False)
    assert audit_problems() == []
