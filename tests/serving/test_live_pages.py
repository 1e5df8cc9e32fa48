"""A page costs the server once for each change, however many watch it."""

import asyncio
import json
from functools import partial
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import staging
from core.serving import copies, differences
from tables.models import Seat
from tests.support.counting import sqlite_steps
from tests.support.events import enter_all, funded_users, make_event
from tests.support.live_pages import put_together
from tests.support.people import make_user
from tests.support.waiting import wait_for
from tournaments.entries import entering, news
from tournaments.events import access, editing
from tournaments.models import Event
from tournaments.running import endings, lifecycle
from tournaments.running.locking import changing
from tournaments.running.orders import giving
from tournaments.views import event as event_views


def announce(event, text):
    with changing(event.pk) as locked:
        locked.announcement = text


def test_a_change_is_rendered_once_for_all_who_watch_and_sent_as_a_difference(watch, rendered):
    event, ada = make_event(), make_user()
    path = f"{event.get_absolute_url()}bracket/"
    watchers = [watch(path, user) for user in (None, None, None, ada, ada)]
    for watcher in watchers:
        watcher.sees("Play starts in")
    rendered.clear()
    announce(event, "Coffee is served")
    messages = [watcher.sees("Coffee is served") for watcher in watchers]
    assert rendered == {path: 1}
    assert all(message == messages[0] for message in messages)
    assert len(json.dumps(messages[0])) < len(watchers[0].text) / 4
    assert all("changed" not in watcher.kinds for watcher in watchers)


@pytest.mark.parametrize(
    "page", ["", "bracket/", "standings/", "screen/", "embed/", "rules/", "seat/", "leaderboard/"]
)
def test_signed_out_visitors_share_one_rendering_until_something_changes(get, rendered, page):
    path = make_event().get_absolute_url() + page
    answers = [get(path) for _ in range(4)]
    assert rendered == {path: 1}
    assert {(one.status_code, one.text) for one in answers} == {(200, answers[0].text)}
    assert answers[0].headers["content-encoding"] == "gzip"
    assert "default-src" in answers[0].headers["content-security-policy"]
    assert get(path, **{"Accept-Encoding": "identity"}).content == answers[0].content


def test_a_copy_gives_way_to_a_change(get, rendered):
    event = make_event()
    assert "Coffee" not in get(event.get_absolute_url()).text
    announce(event, "Coffee is served")
    wait_for(lambda: "Coffee" in get(event.get_absolute_url()).text, "the change")
    assert rendered == {event.get_absolute_url(): 2}


def test_a_copy_that_is_too_old_to_be_served_is_not_kept(monkeypatch):
    async def render_at(second, path):
        async def run(work):
            return copies.Copy("", None, "", second, second + 1), None

        watch.now = second
        address = copies.Address("http", b"", path, b"")
        await copies.copies().render(address, run)
        return address

    async def still_kept():
        addresses = [await render_at(second, f"/{second}") for second in (0, 5, 13)]
        return [copies.copies().latest(one) is not None for one in addresses]

    watch = SimpleNamespace(now=0, monotonic=lambda: watch.now)
    monkeypatch.setattr(copies, "time", watch)
    assert asyncio.run(still_kept()) == [False, True, True]


def test_nothing_personal_is_in_a_copy_and_no_copy_hides_what_is_personal(get, watch):
    event, (ada, ben) = make_event(), funded_users(2)
    enter_all(event, [ada])
    path = event.get_absolute_url()
    watcher = watch(path, ada)
    watcher.sees("Sign up to enter")
    assert "You’re in" in get(path, ada).text
    assert "Take a seat" in get(path, ben).text
    for text in (watcher.text, get(path).text):
        assert not any(word in text for word in ("You’re in", "csrf", "data-balance"))


def test_only_the_player_whose_own_part_has_changed_is_told_to_fetch_it(watch):
    event, (ada, ben) = make_event(), funded_users(2)
    hers, his = (watch(event.get_absolute_url(), user) for user in (ada, ben))
    enter_all(event, [ada])
    hers.next("changed")
    announce(event, "Coffee is served")
    his.sees("Coffee is served")
    assert "1 entered" in his.text
    assert "changed" not in his.kinds


@pytest.mark.parametrize("page", ["{event}", "{event}standings/", "/", "/my/"])
def test_a_waiting_player_is_told_their_table_over_their_socket(watch, rendered, page):
    event, users = make_event(format="elimination"), funded_users(8)
    enter_all(event, users)
    watcher = watch(page.format(event=event.get_absolute_url()), users[0])
    giving.give("start", event.pk, make_user("Dee", is_superuser=True), {"reason": "All here"})
    assert watcher.next("go")["to"] == Seat.objects.get(user=users[0]).table.get_absolute_url()


def test_a_page_that_changed_before_its_socket_opened_is_told_so(watch):
    event, ada = make_event(), make_user()
    assert watch(event.get_absolute_url(), ada, stamp="an earlier one").next("changed")


def test_a_private_events_parts_need_the_key_that_only_its_pages_hold(get, watch):
    event, (ada,) = make_event(private=True, description="Top secret"), funded_users(1)
    enter_all(event, [ada])
    path = event.get_absolute_url()
    welcome = watch(path, ada)
    welcome.sees("Top secret")
    assert event.invitation not in welcome.text
    assert get(path).status_code == 404
    assert get(f"{path}?key={access.watch_key(event)}").status_code == 404
    for key in ("", access.watch_key(make_event(private=True))):
        stranger = watch(path, ada, key=key)
        stranger.next("changed")
        assert "parts" not in stranger.kinds


def test_a_private_events_parts_keep_the_link_to_its_successor(watch):
    event, users = make_event(private=True, sit_and_go=True, capacity=6), funded_users(1)
    enter_all(event, users)
    with changing(event.pk) as event:
        editing.open_successor(event)
        endings.cancel(event, "Called off")
    watcher = watch(event.get_absolute_url(), users[0])
    watcher.sees("Called off")
    assert event.successor.get_absolute_url() in watcher.text


def test_an_invitation_is_kept_for_each_visitor_and_never_shared(get):
    event = make_event(private=True)
    cookies = {get(access.invitation_path(event)).cookies["sessionid"] for _ in range(2)}
    assert len(cookies) == 2


@pytest.mark.parametrize("address", ["/admin/", "/wallet/", "/nowhere/", "", "/%00"])
def test_a_socket_has_no_other_page_rendered(watch, rendered, address):
    watcher = watch(make_event().get_absolute_url(), address=address)
    watcher.next("changed")
    assert len(rendered) == 1


def test_beyond_the_limit_of_feeds_a_page_fetches_itself(watch, monkeypatch):
    monkeypatch.setattr("core.serving.feeds.MOST_FEEDS", 1)
    path = f"{make_event().get_absolute_url()}standings/"
    watch(f"{path}?q=a").next("parts")
    assert watch(f"{path}?q=b").next("changed")


def test_searches_leave_some_feeds_for_the_pages_of_a_crowd(watch, monkeypatch):
    monkeypatch.setattr("core.serving.feeds.MOST_FEEDS", 1)
    monkeypatch.setattr("core.serving.feeds.MORE_FOR_PLAIN_PAGES", 1)
    root = make_event().get_absolute_url()
    watch(f"{root}standings/?q=a").next("parts")
    assert watch(f"{root}standings/").next("parts")
    assert watch(root).next("changed")


def test_a_socket_that_names_no_address_hears_only_of_changes(join):
    event = make_event()
    socket, heard = join(event.page, kind="pages"), []

    def is_told():
        announce(event, f"Notice {len(heard)}")
        try:
            heard.append(json.loads(socket.socket.recv(timeout=0.1))["type"])
        except TimeoutError:
            heard.append(None)
        return heard[-1]

    wait_for(is_told, "word of a change")
    assert heard[-1] == "changed"


def test_a_request_that_changes_nothing_refreshes_nobody(transactional_db, monkeypatch):
    event, (ada, ben), told = make_event(), funded_users(2), []
    monkeypatch.setattr(
        "tournaments.running.locking.refresh_pages", lambda *names: told.append(names)
    )
    for _ in range(2):
        entering.enter(event.pk, ada)
        entering.withdraw(event.pk, ben)
        announce(event, "")
    assert told == [(event.page, "lobby")]
    for _ in range(2):
        entering.set_value(event.pk, ada, "mine")
    assert len(told) == 2


LINES = st.lists(
    st.sampled_from(["", "</li>", *(f"<li>a row of some length: {n}" for n in range(6))])
)


@given(LINES, LINES)
def test_differences_always_give_the_new_text(old, new):
    assert put_together(old, differences.between(old, new)) == new


def test_a_row_that_is_added_costs_only_itself():
    rows = [f"<li>a row of some length: {n}" for n in range(100)]
    changed = [*rows[:40], "<li>new", *rows[40:]]
    assert differences.between(rows, changed) == [[0, 40], "<li>new", [40, 60]]


def test_a_players_page_takes_its_shared_parts_from_the_copy(get, monkeypatch):
    def about(*args):
        built.append(args)
        return event_views_about(*args)

    event, ada, built, event_views_about = make_event(), make_user(), [], event_views._about
    monkeypatch.setattr(event_views, "_about", about)
    monkeypatch.setattr("core.serving.copies.KEEP_SECONDS", 10**6)
    get(event.get_absolute_url())
    assert all("Prize pool" in get(event.get_absolute_url(), ada).text for _ in range(3))
    assert len(built) == 1


def test_what_a_crowd_loads_at_once_takes_few_queries(client, db, django_assert_max_num_queries):
    event, users = make_event(format="elimination"), funded_users(8)
    enter_all(event, users)
    giving.give("start", event.pk, make_user("Dee", is_superuser=True), {"reason": "All here"})
    lifecycle.advance(event.pk)
    event = Event.objects.select_related("bracket").get()
    Seat.objects.update(ready=True)
    client.force_login(users[0])
    table = Seat.objects.get(user=users[0]).table
    with django_assert_max_num_queries(4):
        assert client.get(table.get_absolute_url()).status_code == 200
    for readers in (users[:1], users):
        with django_assert_max_num_queries(5):
            assert len(news.of_event(event, [user.pk for user in readers])) == len(readers)


@pytest.mark.sqlite
def test_finding_readers_tables_costs_no_more_when_others_are_gathering(db, clock):
    steps = []
    for field in (14, 140):
        users = [make_user(f"Player {field}.{number}") for number in range(field)]
        event = staging.open_event(users, clock, name=f"Open {field}", format="elimination")
        while not event.has_begun:
            staging.step(event, clock)
        call = partial(news.of_event, event, [user.pk for user in users[:14]])
        assert call()[users[0].pk].go == Seat.objects.get(user=users[0]).table.get_absolute_url()
        steps.append(sqlite_steps(call))
    assert steps[1] - steps[0] < 20  # not even one step for each further table
