"""A private event's links work for its players on any device, and for nobody else."""

import re

import pytest
from django.test import Client

from tests.support.events import enter_all, funded_users, go_to, make_event
from tests.support.people import PASSWORD, make_user
from tournaments import tasks
from tournaments.entries import entering
from tournaments.events import access, terms
from tournaments.models import Event

pytestmark = pytest.mark.usefixtures("db", "clock")


def device_of(user):
    client = Client()
    client.force_login(user)
    return client


def link_in(text):
    return re.search(r"https?://[^/]+(/\S+)", text)[1]


def sign_in_at(link, user):
    device = Client()
    assert device.get(link).status_code == 200
    return device.post(link, {"login": user.email, "password": PASSWORD}, follow=True)


def test_a_seat_offer_opens_after_signing_in_and_holds_no_invitation(mailoutbox):
    event, (ada, bob, cy) = make_event(private=True, capacity=2), funded_users(3)
    enter_all(event, [ada, bob])
    entering.join_waitlist(event.pk, cy)
    entering.withdraw(event.pk, ada)
    tasks.sweep_mail()
    (link,) = {link_in(letter.body) for letter in mailoutbox}
    assert mailoutbox[-1].subject == "A seat is free in Friday Night"
    assert not any(event.invitation in letter.body for letter in mailoutbox)
    for page in (sign_in_at(link, cy), device_of(cy).get(link, follow=True)):
        assert "A seat is yours if you want it" in page.text
        assert event.invitation not in page.text
    assert sign_in_at(link, make_user("Stranger")).status_code == 404


def test_the_calendars_link_opens_after_signing_in():
    event, (ada,) = make_event(private=True), funded_users(1)
    enter_all(event, [ada])
    calendar = device_of(ada).get(f"{event.get_absolute_url()}calendar.ics").text
    assert "You’re in" in sign_in_at(link_in(calendar.replace("\r\n ", "")), ada).text


def test_a_plain_link_offers_signing_in_whether_or_not_the_event_exists(client):
    for path in (make_event(private=True).get_absolute_url(), "/events/nothing/"):
        page = client.get(path)
        assert (page.status_code, f'?next={path}">sign in</a>' in page.text) == (404, True)


def close(event, clock):
    go_to(event, clock, terms.closes_at(event))
    return event.successor


def test_the_next_ones_open_to_a_player_on_a_second_device(clock):
    event, users = make_event(private=True, repeats_weekly=True), funded_users(1)
    enter_all(event, users)
    device = device_of(users[0])
    for _ in range(2):
        following = close(event, clock)
        page = device.get(event.get_absolute_url()).text
        assert f'href="{following.get_absolute_url()}">Play the next one' in page
        event = following
    page = device.post(f"{event.get_absolute_url()}enter/", follow=True).text
    assert "You’re in" in page
    assert event.invitation not in page + device.get(f"{event.get_absolute_url()}bracket/").text


@pytest.mark.parametrize("case", ["was public", "refused"])
def test_the_next_one_is_not_offered_to_somebody_who_is_not_invited(clock, case):
    event, users = make_event(private=case == "refused", repeats_weekly=True), funded_users(1)
    enter_all(event, users)
    if case == "refused":
        event.entries.update(status="refused")
    following, device = close(event, clock), device_of(users[0])
    Event.objects.filter(pk=following.pk).update(private=True)
    page = device.get(event.get_absolute_url())
    assert (page.status_code, "Play the next one" in page.text) == (200, False)
    assert device.get(following.get_absolute_url()).status_code == 404
    assert device.get(access.invitation_path(following)).status_code == 200


def test_an_entry_opens_no_earlier_week_and_no_other_event(clock):
    event, other = make_event(private=True, repeats_weekly=True), make_event(private=True)
    users = funded_users(1)
    enter_all(close(event, clock), users)
    later = make_event(private=True)
    for hidden in (event, other, later):
        assert device_of(users[0]).get(hidden.get_absolute_url()).status_code == 404
