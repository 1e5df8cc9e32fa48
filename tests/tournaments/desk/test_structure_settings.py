"""Sessions, re-entry, prize lists and stages, as an organiser sets them in admin."""

import pytest
from django.urls import reverse

from core.errors import NotAllowedError
from tests.support.desk import desk_url
from tests.support.evenings import Evening
from tests.support.events import enter_bots, make_event
from tests.support.forms import resend
from tournaments.events import changes, editing, files
from tournaments.models import Event

SOLD = {
    "tables_at_once": 1,
    "sessions": [{"minutes": 0}, {"minutes": 60}],
    "reentry": {"attempts": 3, "buy_in": 5_00},
    "added": 50_00,
    "top_score_item": "Wine",
    "prizes": [{"places": [{"amount": 100_00, "item": "A cup"}, {"amount": 25_00}]}],
}


def page_of(client, event):
    return client.get(reverse("admin:tournaments_event_change", args=[event.pk]))


def save(client, event, page=None, **typed):
    response = resend(client, page or page_of(client, event), **typed)
    event.refresh_from_db()
    return response


def errors(response):
    return response.context["adminform"].form.errors if response.status_code == 200 else {}


def rows(name, /, **columns):
    return {f"{name}-{key.rstrip('_')}": values for key, values in columns.items()}


def test_e1_e2_e10_e15_everything_in_a_file_can_be_typed(client, director):
    event = make_event(director=director, in_person=True, rules={})
    typed = {
        **{"expected_entries": 20, "tables_at_once": 2, "table_names": "Blue\r\n\r\n Red "},
        **{"session_kind": "fixed", "sales_minutes": 80, "seat_choice": "score"},
        **rows("sessions", minutes=["0", "", "90"], for_=["", "", "reentries"]),
        **{"has_reentry": "on", "reentry_buy_in": "5", "reentry_fee": "0"},
        **{"added": "100", "fee_to": "charity", "round_prizes_to": "5", "top_score_item": "Wine"},
        **{"prize_kind": "list", "house_rules": "No phones."},
        **rows(
            "prizes",
            from_=["", "", "30"],
            count=["", "3", ""],
            amount=["50", "", ""],
            share=["62,5", "12.5 %", ""],
            item=["A cup", "", ""],
            value=["20"],
            seat_in=["", "", "finale"],
        ),
        **rows("extras", name=["Mulligan"], price=["2.50"], to=["pool"]),
    }
    assert errors(save(client, event, **typed)) == {}
    first = {"amount": 50_00, "share": 62_50, "item": "A cup", "value": 20_00}
    expected = {
        **{"expected_entries": 20, "tables_at_once": 2, "table_names": ["Blue", "Red"]},
        "sessions": [{"minutes": 0}, {"minutes": 90, "for": "reentries"}],
        "reentry": {"attempts": None, "buy_in": 5_00, "fee": 0},
        **{"sales_minutes": 80, "seat_choice": "score", "house_rules": "No phones."},
        **{"added": 100_00, "fee_to": "charity", "round_prizes_to": 5_00, "top_score_item": "Wine"},
        "prizes": [
            {"places": [first, {"share": 12_50, "count": 3}]},
            {"from": 30, "places": [{"seat_in": "finale"}]},
        ],
        "extras": [{"name": "Mulligan", "price": 2_50, "to": "pool"}],
    }
    assert {name: files.write(event)[name] for name in expected} == expected
    assert event.bracket.sessions.count() == 2
    for words in (
        "sessions: none → 0, 90 (re-entries) minutes after the start",
        "re-entry: none → no limit, at 5.00 and a fee of 0.00",
        "(50.00 + 62.5% + “A cup” (item worth 20.00), then 12.5% for 3 places)",
        "(from 30 entries: a seat in finale)",
        "extras: none → “Mulligan” at 2.50 for the pool",
        "the fee goes to: the house → a charity",
    ):
        assert words in event.acts.get().detail

    plain = {"session_kind": "", "has_reentry": None, "prize_kind": "", "sales_minutes": ""}
    assert errors(save(client, event, **plain)) == {}
    assert (event.sessions, event.reentry, event.prizes) == ([], None, [])
    assert not event.bracket.sessions.exists()


def test_every_field_of_a_file_is_copied_and_can_be_set():
    in_a_file = set(files.EventFileSerializer.Meta.fields) - {"publish"}
    assert in_a_file == {*editing.SETTINGS, *editing.TIMES} - {"director"}


@pytest.mark.parametrize(
    ("typed", "field", "reason"),
    [
        (rows("prizes", amount=["100", "lots"]), "prizes", "Row 2, amount:"),
        (rows("prizes", share=["50", "30"]), "prizes", "add up to 80%"),
        (rows("prizes", value=["", "9"]), "prizes", "Row 2, item’s value: Only an item"),
        (rows("sessions", minutes=["0", "-5"]), "sessions", "Row 2, minutes after the start:"),
        (rows("sessions", minutes=[]), "sessions", "at least one row"),
        ({"reentry_attempts": 1}, "reentry_attempts", "greater than or equal to 2"),
        ({"shares": "100"}, "shares", "Choose “Shares of the pool”"),
        ({"added": "49"}, "added", "only go up"),
        ({"top_score_item": ""}, "top_score_item", "still include “Wine”"),
        (rows("prizes", amount=["100", "20"]), "prizes", "place 2 cannot lose any of its fixed"),
        (rows("prizes", item=[]), "prizes", "place 1 cannot lose “A cup”"),
        ({"prize_kind": ""}, "prizes", "place 1 cannot lose"),
        ({"round_prizes_to": "10"}, "round_prizes_to", "place 2 cannot lose"),
        ({"has_reentry": None}, "has_reentry", "attempts can only go up"),
        ({"reentry_buy_in": "6"}, "has_reentry", "can only go down"),
        ({"sales_minutes": 30}, "sales_minutes", "only move later"),
        (rows("sessions", minutes=["0", "45"]), "sessions", "session 2, so it can only move later"),
        (rows("sessions", for_=["", "reentries"]), "sessions", "6 seats for first attempts, but 7"),
        ({"rule_table_size": 3}, "sessions", "6 seats for first attempts, but 7"),
    ],
)
def test_a_change_that_cannot_work_or_breaks_a_promise_is_refused(
    client, director, typed, field, reason
):
    event = make_event(director=director, **SOLD)
    enter_bots(event, 7)
    assert reason in errors(save(client, event, **typed))[field][0]
    assert not event.acts.exists()


def test_a_rule_that_spoils_a_rounds_own_names_the_round(client, director):
    event = make_event(director=director, stages=[{"rules": {"max_bet": 20}}, {}], **SOLD)
    enter_bots(event, 2)
    [problem] = errors(save(client, event, rule_min_bet=50))["__all__"]
    assert problem.startswith("Round 1 (Semi-final): max_bet")


def test_e1_the_page_and_the_log_say_that_seats_are_drawn_again(client, director, clock):
    event = Evening(clock, 7, director=director, **SOLD).event
    assert "draws their seats again" in page_of(client, event).text
    save(client, event, expected_entries=8, added="60")
    assert not event.acts.filter(detail=changes.REDRAWN).exists()
    assert (
        changes.REDRAWN in client.get(save(client, event, tables_at_once=2).url, follow=True).text
    )
    assert event.acts.filter(detail=changes.REDRAWN).count() == 1


@pytest.mark.parametrize("sessions", [[], "as_they_fill", SOLD["sessions"]], ids=str)
def test_e1_the_rooms_tables_can_change_until_play_begins(client, director, clock, sessions):
    room = Evening(clock, 9, director=director, tables_at_once=1, sessions=sessions)
    room.advance(24 * 3600)
    assert room.event.status == "closed"
    assert errors(save(client, room.event, tables_at_once=2, table_names="Blue\nRed")) == {}
    room.order("start")
    room.play_to_the_end()
    first = room.event.bracket.rounds.get(number=1)
    assert (room.event.status, first.berths.count()) == ("finished", 9)
    # Everybody keeps a fixed session, and neither has enough for a second table.
    names = ["Blue", "Blue" if sessions == SOLD["sessions"] else "Red"]
    assert [match.table_name for match in first.matches.all()] == names


def test_an_old_page_undoes_nobodys_rows(client, director):
    event = make_event(director=director, **SOLD)
    stale = page_of(client, event)
    save(client, event, **rows("sessions", minutes=["0", "60", "120"]), reentry_attempts=5)
    shown = save(client, event, stale, **rows("prizes", amount=["200", "25"]))
    assert "Sessions is now “minutes after the start 0; minutes after the start 60; " in shown.text
    assert event.prizes == SOLD["prizes"]
    save(client, event, shown)
    assert (len(event.sessions), event.reentry["attempts"]) == (3, 5)
    assert event.prizes[0]["places"] == [{"amount": 200_00, "item": "A cup"}, {"amount": 25_00}]


def test_locked_rows_are_kept_when_the_rest_is_saved(client, director, clock):
    room = Evening(clock, 3, director=director, extras=[{"name": "Mulligan"}], **SOLD)
    assert errors(save(client, room.event, venue="Deck", **rows("extras", name=[]))) == {}
    room.order("start")
    assert errors(save(client, room.event, venue="Hall")) == {}
    kept = {name: getattr(room.event, name) for name in (*SOLD, "extras", "venue")}
    assert kept == SOLD | {"extras": [{"name": "Mulligan"}], "venue": "Hall"}


def test_the_longest_prize_list_can_be_sent_back(client, director):
    lists = [{"from": start, "places": [{"amount": 1_00}] * 200} for start in (0, 500)]
    event = make_event(director=director, prizes=lists)
    assert save(client, event, venue="Deck").status_code == 302
    assert (event.venue, event.prizes) == ("Deck", lists)


def edit_plan(client, event, page=None, **typed):
    page = page or client.get(desk_url("plan", event), {"players": 40})
    return save(client, event, page, **{"step": "save"} | typed)


def test_e5_e6_e7_leaderboards_auto_steps_and_tickets_are_set_in_the_plan(client, director):
    event = make_event(director=director, stages=[{"advance": 2}, {}], expected_entries=40)
    typed = {"0-kind": "leaders", "0-leaders": 20, "1-kind": "auto"}
    edit_plan(client, event, **typed, **{"final-seats": 6, "final-tickets": "person"})
    stages = [{"leaders": 20}, {"auto": True}, {"seats": 6, "tickets": "person"}]
    assert files.write(event)["stages"] == stages

    longer = edit_plan(client, event, step=None, add_before="1")
    edit_plan(client, event, longer, **{"1-advance": 3})
    assert files.write(event)["stages"] == [stages[0], {"advance": 3}, *stages[1:]]
    edit_plan(client, event, **{"1-kind": "dropped"})
    assert files.write(event)["stages"] == stages


def test_e6_the_plan_page_shows_sessions_and_departures(client, director):
    event = make_event(director=director, stages=[{"advance": 4}, {}], **SOLD)
    page = client.get(desk_url("plan", event), {"players": 12}).text
    assert "8 go on to round 2, which seats 6, so 1 round is added" in page
    assert "Each seats up to 6." in page


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"final-seats": 9}, "Round 2 (Final): it has 9 seats, but its one table seats 6"),
        ({"0-kind": "dropped"}, "Round 1 (Final): a final is one table"),
        ({"0-rule_max_bet": 1}, "Round 1 (Semi-final): max_bet"),
        ({"0-kind": "leaders"}, "Say how many places"),
        ({"0-rule_table_size": 3}, "6 seats for first attempts, but 7"),
    ],
)
def test_a_plan_that_cannot_work_is_refused_with_the_round(client, director, typed, reason):
    event = make_event(director=director, stages=[{"advance": 2}, {}], **SOLD)
    enter_bots(event, 7)
    assert reason in edit_plan(client, event, **typed).text
    assert event.stages == [{"advance": 2}, {}]


@pytest.mark.parametrize("stages", [[{"advance": 2}], [{"leaders": "many"}], [{"auto": True}]])
def test_the_service_stores_no_plan_unchecked(director, stages):
    event = make_event()
    with pytest.raises(NotAllowedError, match="The plan was not saved"):
        changes.save_plan(event.pk, stages, director, replaces=changes.plan_version([]))
    assert Event.objects.get().stages == []
