"""A page that was opened before somebody else's change never undoes it unasked."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Group, Permission
from django.urls import reverse

from accounts import standing
from tests.support.desk import desk_url, give_order, member
from tests.support.events import enter_all, enter_bots, funded_users, make_event
from tests.support.forms import inputs_of, resend
from tests.support.people import make_user
from tournaments.entries import entering


@pytest.fixture
def event(director):
    return make_event(director=director, description="Two\nlines", time_zone="Europe/London")


@pytest.fixture
def settings_page(client, event):
    return lambda: client.get(reverse("admin:tournaments_event_change", args=[event.pk]))


def save(client, page, row, **typed):
    response = resend(client, page, **typed)
    row.refresh_from_db()
    return response


def test_stale_settings_undo_nothing_and_keep_what_was_typed(client, event, settings_page):
    stale, usual = settings_page(), event.starts_at
    save(client, settings_page(), event, private="on", guarantee="100", rule_surrender="False")
    give_order(client, event, "delay", minutes=15)

    shown = save(client, stale, event, venue="Deck <five>", rule_hands="9", chat=None)
    for news in ("Private is now ticked", "Guarantee is now “100.00”", "Starts is now “"):
        assert news in shown.text
    assert (event.venue, event.chat) == ("", True)

    assert save(client, shown, event).status_code == 302
    assert (event.private, event.guarantee) == (True, 100_00)
    assert event.starts_at == usual + timedelta(minutes=15)
    assert (event.venue, event.chat, event.description) == ("Deck <five>", False, "Two\r\nlines")
    assert event.rules == {"hands": 9, "surrender": False}


def test_two_changes_to_one_setting_are_both_shown(client, event, settings_page):
    stale = settings_page()
    save(client, settings_page(), event, venue="<b>Hall</b>")
    shown = save(client, stale, event, venue="Deck")
    assert "Somebody else has made this “&lt;b&gt;Hall&lt;/b&gt;”" in shown.text
    assert (event.venue, inputs_of(shown)["venue"]) == ("<b>Hall</b>", "Deck")
    save(client, shown, event)
    assert event.venue == "Deck"


def test_a_change_made_while_the_warning_is_read_is_kept_too(client, event, settings_page):
    stale = settings_page()
    save(client, settings_page(), event, private="on")
    shown = save(client, stale, event, venue="Deck")
    save(client, settings_page(), event, capacity="40")
    save(client, save(client, shown, event), event)
    assert (event.private, event.capacity, event.venue) == (True, 40, "Deck")


def test_a_double_click_on_save_is_nobody_elses_change(client, event, settings_page):
    page = settings_page()
    assert [save(client, page, event, venue="Deck").status_code for _ in range(2)] == [302, 302]
    assert event.acts.count() == 1


def test_a_stale_page_keeps_a_new_time_zone(client, event, settings_page):
    stale, usual = settings_page(), event.starts_at
    save(client, settings_page(), event, time_zone="Europe/Berlin")
    save(client, save(client, stale, event, venue="Deck"), event)
    assert (event.time_zone, event.venue) == ("Europe/Berlin", "Deck")
    assert event.starts_at == usual - timedelta(hours=1)


def test_a_setting_locked_meanwhile_says_that_it_was_not_changed(client, event, settings_page):
    stale = settings_page()
    enter_bots(event, 1)
    shown = save(client, stale, event, buy_in="25", venue="Deck")
    assert "locked since, so it cannot be “25”" in shown.text
    save(client, shown, event)
    assert (event.buy_in, event.venue) == (10_00, "Deck")


def test_a_setting_unlocked_meanwhile_is_not_emptied(client, director):
    event, (user,) = make_event(director=director, in_person=True), funded_users(1)
    enter_all(event, [user])
    stale = client.get(reverse("admin:tournaments_event_change", args=[event.pk]))
    entering.withdraw(event.pk, user)
    assert save(client, stale, event, venue="Deck").status_code == 302
    assert (event.in_person, event.buy_in, event.venue) == (True, 10_00, "Deck")


LONGER = {"0-advance": "2", "1-advance": "3"}


@pytest.fixture
def plan_page(client, event):
    return lambda: client.get(desk_url("plan", event), {"players": 23})


@pytest.mark.parametrize("previewed", [False, True])
def test_a_stale_plan_replaces_another_only_when_sent_again(client, event, plan_page, previewed):
    stale, mine = plan_page(), {"0-rule_hands": "12"}
    save(client, plan_page(), event, step="save", **LONGER)
    if previewed:
        stale = save(client, stale, event, step="preview", **mine)
    shown = save(client, stale, event, step="save", **mine)
    assert "Somebody else has saved the plan" in shown.text
    assert len(event.stages) == 3
    save(client, shown, event, step="save")
    assert [stage["rules"] for stage in event.stages] == [{"hands": 12}, {}]


def test_a_stale_reset_keeps_the_newer_plan(client, event, plan_page):
    stale = plan_page()
    for _ in range(2):  # A double click.
        assert save(client, stale, event, step="save", **LONGER).status_code == 302
    shown = save(client, stale, event, step="reset")
    assert ("Nothing was changed" in shown.text, len(event.stages)) == (True, 3)
    save(client, shown, event, step="reset")
    assert event.stages == []


def test_a_plan_sent_after_the_start_says_that_it_was_not_saved(client, event, plan_page):
    stale = plan_page()
    enter_bots(event, 3)
    give_order(client, event, "start")
    answer = save(client, stale, event, step="save", **LONGER)
    assert "The plan was not saved. Locked: play has begun" in client.get(answer.url).text
    assert event.stages == []


def test_a_stale_announcement_shows_the_one_that_it_would_replace(client, event):
    stale = client.get(desk_url("act", event, "announce"))
    give_order(client, event, "announce", text="Fire drill")
    shown = save(client, stale, event, text="Tea")
    assert ("It replaces “Fire drill”" in shown.text, event.announcement) == (True, "Fire drill")
    save(client, shown, event)
    assert event.announcement == "Tea"


def test_two_directors_do_not_delay_twice_unawares(client, event):
    stale, usual = client.get(desk_url("act", event, "delay")), event.starts_at
    give_order(client, event, "delay", minutes=10)
    assert "has moved on" in save(client, stale, event).text
    assert event.starts_at == usual + timedelta(minutes=10)


@pytest.fixture
def root(db, clock, client):
    user = make_user("Root", staff=True, is_superuser=True)
    client.force_login(user)
    return user


def test_a_stale_user_page_gives_back_no_rights_and_lifts_no_ban(client, root):
    user = member("Cashier")
    address = reverse("admin:accounts_user_change", args=[user.pk])
    stale = client.get(address)
    save(client, client.get(address), user, is_staff=None, groups=None)
    standing.exclude(user, 30)
    standing.ban(user, "Theft", by=root)
    shown = save(client, stale, user, name="Cassie")
    assert "Staff is now unticked; Groups is now empty" in shown.text
    save(client, shown, user)
    assert (user.name, user.is_staff, user.groups.count()) == ("Cassie", False, 0)
    assert (user.is_active, user.ban_reason, bool(user.excluded_until)) == (False, "Theft", True)


def test_a_stale_group_page_gives_back_no_permission(client, root):
    group = Group.objects.get(name="Scorekeeper")
    stale = client.get(reverse("admin:auth_group_change", args=[group.pk]))
    group.permissions.remove(Permission.objects.get(codename="keep_score"))
    save(client, save(client, stale, group, name="Counters"), group)
    assert group.name == "Counters"
    assert [one.codename for one in group.permissions.all()] == ["view_event"]
