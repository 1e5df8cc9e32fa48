from datetime import UTC, datetime, timedelta

import pytest
from django.forms import MultiWidget
from django.urls import reverse
from django.utils import timezone

from blackjack.rules import Rules
from bracket.models import Bracket
from tests.support.desk import desk_url, give_order, room_event
from tests.support.events import enter_bots, make_event
from tournaments.events import editing, structure, terms
from tournaments.models import Event

ADD = "/admin/tournaments/event/add/"
NEW = {
    "name": "Spring Open",
    "format": "series",
    "buy_in": "10,50",
    "fee": "0",
    "time_zone": "Europe/Berlin",
}


def as_sent(form):
    """What a browser would send for a form that nobody has touched."""
    data = {}
    for field in form:
        value, widget = field.value(), field.field.widget
        if isinstance(widget, MultiWidget):
            for index, part in enumerate(widget.decompress(value)):
                data[f"{field.html_name}_{index}"] = part or ""
        elif widget.__class__.__name__ != "CheckboxInput" or value:
            data[field.html_name] = "" if value is None else value
    return data


def edit(client, event, **changes):
    address = reverse("admin:tournaments_event_change", args=[event.pk])
    form = client.get(address).context["adminform"].form
    with timezone.override(event.zone):
        untouched = as_sent(form)
    response = client.post(address, untouched | changes)
    event.refresh_from_db()
    return response.context["adminform"].form.errors if response.status_code == 200 else {}


def test_a_name_a_format_a_time_and_a_buy_in_make_an_event(client, director):
    preview = client.post(
        ADD, NEW | {"starts_at_0": "2030-07-01", "starts_at_1": "20:00"}, follow=True
    )
    event = Event.objects.get()
    assert (event.status, event.buy_in, event.director) == ("draft", 10_50, director)
    assert event.starts_at == datetime(2030, 7, 1, 18, tzinfo=UTC)
    assert "Default plan for 20 players" in preview.text
    for _ in range(2):
        client.post(desk_url("publish", event))
    assert (Event.objects.get().status, event.acts.count()) == ("open", 1)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({}, "Say when the event starts"),
        ({"starts_at_0": "2030-03-31", "starts_at_1": "02:30"}, "may not exist"),
        ({"starts_at_0": "2020-01-01", "starts_at_1": "20:00"}, "already be closed"),
        ({"sit_and_go": "on", "capacity": 7}, "seats 5, 10 or 15"),
        ({"time_zone": "../../etc"}, "valid choice"),
    ],
)
def test_a_new_event_that_cannot_work_is_refused(client, director, changes, reason):
    assert reason in client.post(ADD, NEW | changes).text
    assert not Event.objects.exists()


def test_saving_an_untouched_form_changes_nothing(client, director, clock):
    clock.advance(0.5)  # The form shows no fractions of a second.
    rules = {
        "hands": 9,
        "hit_soft_17": True,
        "surrender": False,
        "count_after": [],
        "long_hands": [8, 9],
    }
    event = make_event(
        rules=rules, shares=[62_50, 37_50], time_zone="Asia/Tokyo", director=director
    )
    assert edit(client, event) == {}
    assert not event.acts.exists()


def test_every_rule_has_a_field_with_help(client, director):
    page = client.get(reverse("admin:tournaments_event_change", args=[make_event().pk]))
    fields = page.context["adminform"].form.fields
    assert all(
        fields[prefix + name].help_text for name in Rules._fields for prefix in ("rule_", "final_")
    )


def test_S_rules_are_changed_for_the_event_and_for_its_final(client, director):
    event = make_event(director=director)
    changes = {"rule_long_hands": "1 - 3, 7", "rule_surrender": "False", "final_chips": 1000}
    assert edit(client, event, **changes, shares="70% 30%") == {}
    final = structure.final_rules(event)
    assert (final.long_hands, final.surrender, final.chips) == ((1, 2, 3, 7), False, 1000)
    assert (structure.rules(event).chips, event.shares) == (500, [70_00, 30_00])
    assert "shares: usual → 70%, 30%" in event.acts.get().detail


@pytest.mark.parametrize(
    ("field", "value", "reason"),
    [
        ("rule_power_chips", 1, "face-down doubles"),
        ("final_max_bet", 1, "under min_bet"),
        ("rule_count_after", "soon", "not a hand"),
        ("rule_limits_from", "11: 25", "not a hand with its limits"),
        ("rule_limits_from", "11: 25-10", "max_bet under its min_bet from hand 11"),
        ("shares", "50, 30", "80%"),
        ("guarantee", "1", "only go up"),
        ("capacity", 2, "already entered"),
    ],
)
def test_a_bad_change_is_refused_at_its_field(client, director, field, value, reason):
    event = make_event(director=director, guarantee=100_00)
    enter_bots(event, 3)
    assert reason in edit(client, event, **{field: value})[field][0]


def test_terms_lock_once_people_have_paid_and_rules_once_play_has_begun(client, director):
    event = make_event(director=director)
    enter_bots(event, 3)
    assert edit(client, event, buy_in="99", rule_hands=5) == {}
    assert (event.buy_in, event.rules["hands"]) == (10_00, 5)
    give_order(client, event, "start")
    assert edit(client, event, rule_hands=6, shares="100", description="Enjoy") == {}
    assert (event.rules["hands"], event.shares, event.description) == (5, [], "Enjoy")
    page = client.get(reverse("admin:tournaments_event_change", args=[event.pk])).text
    assert "Locked: people have entered" in page
    assert "Locked: play has begun" in page


def test_a_copy_is_a_draft_for_next_week(client, director):
    event = make_event(rules={"hands": 9})
    client.post(
        "/admin/tournaments/event/", {"action": "copy_events", "_selected_action": event.pk}
    )
    copy = Event.objects.exclude(pk=event.pk).get()
    assert (copy.status, copy.rules) == ("draft", {"hands": 9})
    assert copy.starts_at == event.starts_at + timedelta(weeks=1)
    assert copy.bracket.seed != event.bracket.seed


def edit_plan(client, event, players, changes):
    address = desk_url("plan", event)
    forms = client.get(address, {"players": players}).context["stage_forms"]
    data = {name: value for form in forms for name, value in as_sent(form).items()}
    data |= {f"{form.prefix}-fill": "draw" for form in forms}
    response = client.post(
        address, data | {"players": players, "step": "save"} | changes, follow=True
    )
    event.refresh_from_db()
    return response.text


def test_B3_a_director_adds_wildcard_seats_and_settings_for_one_round(client, director):
    event = make_event()
    edit_plan(client, event, 23, {"final-drawn": 2, "final-fill": "best", "0-rule_hands": 12})
    semi, final = terms.plan(event, 23)
    assert (semi.rules.hands, final.rules.hands, final.tables, final.stage.fill) == (
        12,
        3,
        (6,),
        "best",
    )


def test_B1_a_plan_that_does_not_add_up_is_refused_with_the_reason(client, director):
    event = make_event()
    assert "8 players reach it, too many for one table" in edit_plan(
        client, event, 23, {"0-advance": 2}
    )
    assert event.stages == []
    edit_plan(client, event, 23, {"0-advance": 2, "1-advance": 3})
    assert [one.tables for one in terms.plan(event, 23)] == [(6, 6, 6, 5), (4, 4), (6,)]


@pytest.mark.parametrize("day", ["9999-12-31", "0001-01-01"])
@pytest.mark.parametrize("zone", ["America/Anchorage", "Asia/Tokyo"])
def test_a_year_out_of_reach_is_refused(client, director, day, zone):
    when = {"starts_at_0": day, "starts_at_1": "23:59" if day > "5" else "00:00", "time_zone": zone}
    assert "The year must be" in client.post(ADD, NEW | when).text
    event = make_event(director=director)
    assert "The year must be" in edit(client, event, **when)["starts_at"][0]


@pytest.mark.parametrize("junk", ["a\0b", "9" * 40, "-1"])
def test_junk_in_every_field_is_answered_with_errors(client, director, junk):
    event = make_event(director=director)
    address = reverse("admin:tournaments_event_change", args=[event.pk])
    names = as_sent(client.get(address).context["adminform"].form)
    errors = edit(client, event, **dict.fromkeys(names, junk))
    assert {"starts_at", "buy_in", "capacity", "shares", "rule_hands"} <= errors.keys()
    stage = dict.fromkeys(["0-advance", "final-drawn", "0-rule_chips"], junk)
    assert "Correct the marked fields" in edit_plan(client, event, 23, stage)
    assert "Players: " in client.get(desk_url("plan", event), {"players": junk}).text
    for name in ("event", "entry", "act"):
        query = dict.fromkeys(["q", "p", "o", *["event"] * (name != "event")], junk)
        assert client.get(f"/admin/tournaments/{name}/", query).status_code in (200, 302)
    assert not event.acts.exists()


def test_errors_far_down_the_form_are_named_at_its_top(client, director):
    address = reverse("admin:tournaments_event_change", args=[make_event().pk])
    assert '<a href="#id_final_hands">' in client.post(address, {"final_hands": "x"}).text


def test_a_name_stays_on_one_line(client, director):
    event = make_event(director=director)
    edit(client, event, name="Friday\r\n Late")
    assert event.name == "Friday Late"


def copy_all(client, *chosen):
    form = {"action": "copy_events", "_selected_action": [event.pk for event in chosen]}
    return client.post("/admin/tournaments/event/", form, follow=True).text


def test_a_sit_and_go_and_a_past_event_can_be_copied(client, director, clock):
    past, quick = make_event(), make_event(sit_and_go=True, capacity=6)
    enter_bots(past, 2)
    give_order(client, past, "start")
    clock.advance(30 * 24 * 3600)
    assert "Drafts made: 2" in copy_all(client, past, quick)
    for draft in Event.objects.filter(status="draft"):
        client.post(desk_url("publish", draft))
    assert Event.objects.filter(status="open").count() == 3


def test_an_event_that_cannot_be_copied_says_why(client, director):
    event = make_event()
    Event.objects.update(min_entrants=9, capacity=8)
    assert "was not copied. This cannot be above the capacity" in copy_all(client, event)


def test_a_draft_can_be_deleted_and_leaves_nothing_behind(client, director):
    draft = editing.copy(make_event())
    assert "Publish the event first" in give_order(client, draft, "announce", text="Soon").text
    client.post(reverse("admin:tournaments_event_delete", args=[draft.pk]), {"post": "yes"})
    assert (Event.objects.count(), Bracket.objects.count()) == (1, 1)


def test_M2_the_pool_shown_counts_those_who_paid_and_never_came(client, director):
    event = room_event(director, 5, start=False)
    terms.entrants(event).filter(entry__position=1).update(checked_in=False)
    give_order(client, event, "start")
    assert "Prize pool: 50.00" in client.get(desk_url("plan", event)).text


def test_events_in_play_are_listed_first_and_ended_ones_last(client, director):
    running, coming, cancelled = room_event(director, 2), make_event(), make_event()
    give_order(client, cancelled, "cancel")
    listed = client.get("/admin/tournaments/event/").context["cl"].result_list
    assert list(listed) == [running, coming, cancelled]


def test_a_previewed_plan_is_not_saved_and_a_saved_one_can_be_reset(client, director):
    draft, longer = editing.copy(make_event()), {"0-advance": 2, "1-advance": 3}
    previewed = edit_plan(client, draft, 23, longer | {"step": "preview"})
    assert ("not saved yet" in previewed, ">Publish<" in previewed) == (True, False)
    assert draft.stages == []
    assert ">Publish<" in edit_plan(client, draft, 23, longer)
    assert len(draft.stages) == 3
    edit_plan(client, draft, 23, {"step": "reset"})
    assert draft.stages == []


def test_e16_limits_are_typed_plainly_and_come_back_as_stored(client, director):
    event = make_event(director=director)
    typed = {"rule_limits_from": "Hand 3: 25 to 1,500; 2: 10–200", "rule_blackjack_pays": "2:1"}
    assert edit(client, event, **typed) == {}
    rules = structure.rules(event)
    assert (rules.limits_from, rules.blackjack_pays) == (((2, 10, 200), (3, 25, 1_500)), "2:1")
    assert "25-1500 from hand 3" in event.acts.get().detail
    assert edit(client, event) == {}
    assert (structure.rules(event), event.acts.count()) == (rules, 1)
