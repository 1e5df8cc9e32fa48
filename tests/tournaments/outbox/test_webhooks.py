"""What webhooks are told, how it is delivered, and their pages in admin."""

import base64
import hashlib
import hmac
import json
import re
from collections import Counter

import pytest
from django.conf import settings
from django.db import transaction

from accounts import standing
from tests.support.counting import statements
from tests.support.desk import hidden_fields, member
from tests.support.evenings import Evening
from tests.support.events import enter_all, funded_users, make_event, played_event
from tests.support.people import make_user
from tournaments import tasks
from tournaments.entries import entering
from tournaments.models import Letter, Webhook
from tournaments.outbox import letters
from tournaments.outbox.webhooks import news, posting, sending
from tournaments.running import scorekeeping

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]


@pytest.fixture
def told(webhook, receiver):
    def sweep():
        tasks.sweep_webhooks()
        return receiver.heard()

    return sweep


@pytest.fixture
def owner(client):
    client.force_login(make_user("Root", staff=True, is_superuser=True))
    return client


def kinds(bodies):
    return [one["type"] for one in bodies]


def names(seats):
    return [one["player"]["name"] for one in seats]


def test_an_entry_is_told_once_signed_and_with_the_public_name_only(webhook, receiver, clock):
    event, user = make_event(private=True), make_user("Ada", legal_name="Augusta King")
    enter_all(event, [user, user])
    for _ in range(2):
        tasks.sweep_webhooks()
    [request] = receiver.requests
    key, at = request.headers["webhook-id"], request.headers["webhook-timestamp"]
    secret = base64.b64decode(webhook.secret.removeprefix("whsec_"))
    digest = hmac.new(secret, f"{key}.{at}.".encode() + request.body, hashlib.sha256).digest()
    assert request.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
    assert int(at) == clock.now.timestamp()
    url = settings.CUTCARD_SITE_URL + event.get_absolute_url()
    assert json.loads(request.body) == {
        "id": key,
        "type": "entry.created",
        "timestamp": "2030-03-01T18:00:00+00:00",
        "data": {
            "event": {"slug": event.slug, "name": "Friday Night", "url": url, "private": True},
            "player": {"id": user.pk, "name": "Ada", "bot": False},
            "attempt": 1,
        },
    }


def test_news_is_stored_with_its_cause_and_only_for_those_who_want_it(told, receiver):
    Webhook.objects.create(name="Off", url=receiver.url, is_on=False)
    Webhook.objects.create(name="Results", url=receiver.url, entries=False)
    event, (ada, bob, cy, di) = make_event(capacity=2), funded_users(4)
    with transaction.atomic():
        entering.enter(event.pk, di)
        transaction.set_rollback(True)
    enter_all(event, [ada, bob])
    entering.join_waitlist(event.pk, cy)
    for user in (cy, ada):
        entering.withdraw(event.pk, user)
    assert kinds(told()) == ["entry.created", "entry.created", "entry.cancelled"]
    assert Letter.objects.exclude(webhook=None).count() == 3


def test_a_webhook_that_is_off_costs_an_entry_no_statement(webhook):
    Webhook.objects.update(is_on=False)
    event, [user] = make_event(), funded_users(1)
    made = statements(lambda: entering.enter(event.pk, user))
    assert [
        sql for sql in made if "tournaments_webhook" in sql and "tournaments_event" not in sql
    ] == []


def test_a_closed_account_leaves_no_name(told):
    event, user = make_event(), make_user("Ada")
    entering.enter(event.pk, user)
    entering.withdraw(event.pk, user)
    standing.close(user)
    assert "Ada" not in json.dumps(told()) + str(list(Letter.objects.values()))


def test_an_evening_in_a_room_with_a_correction_after_the_payout(told, clock):
    evening = Evening(clock, 4, capacity=4, shares=[10_000])
    assert kinds(told()) == ["entry.created"] * 4
    evening.order("start")
    [seated], [match] = told(), evening.open_matches()
    assert (seated["type"], seated["data"]["table"]["id"]) == ("table.seated", match.pk)
    assert names(seated["data"]["seats"]) == [f"Guest {n}" for n in evening.guests_at(match)]
    evening.post(match, after_hand=1)
    assert told() == []
    evening.post(match)
    result, paid, finished = bodies = told()
    assert kinds(bodies) == ["result.posted", "prize.paid", "event.finished"]
    assert names(one for one in result["data"]["seats"] if one["place"] == 1) == ["Guest 1"]
    assert (names([paid["data"]]), paid["data"]["amount"]) == (["Guest 1"], 40_00)
    assert names(finished["data"]["standings"]) == [f"Guest {n}" for n in (1, 2, 3, 4)]

    match.refresh_from_db()
    stacks = {3: match.berths.first().chips + 500}
    sheet = evening.sheet(match, stacks)
    scorekeeping.preview_correction(evening.event, match.pk, match.version, sheet, evening.director)
    assert told() == []
    evening.correct(match, stacks)
    bodies = told()
    data = {one["type"]: one["data"] for one in bodies}
    assert sorted(kinds(bodies)) == [
        "event.finished",
        "prize.paid",
        "prize.reversed",
        "result.corrected",
    ]
    assert names([data["prize.reversed"], data["prize.paid"]]) == ["Guest 1", "Guest 3"]
    assert data["prize.reversed"]["amount"] == 40_00
    assert data["result.corrected"]["table"]["version"] > result["data"]["table"]["version"]
    assert names(data["event.finished"]["standings"])[0] == "Guest 3"


def test_a_correction_that_changes_the_final_voids_its_result_and_reseats_it(told, clock):
    evening = Evening(clock, 14)
    evening.order("start")
    first = evening.open_matches()[0]
    evening.play_to_the_end()
    told()
    last = max(evening.guests_at(first))
    evening.correct(first, {last: first.berths.first().chips + 500})
    bodies = told()
    assert {"result.corrected", "event.reopened", "prize.reversed"} <= set(kinds(bodies))
    assert {"result.voided", "table.removed"} & set(kinds(bodies))
    evening.play_to_the_end()
    seatings = [one for one in bodies + told() if one["type"] in ("table.seated", "table.reseated")]
    assert f"Guest {last}" in [name for one in seatings for name in names(one["data"]["seats"])]


def test_rulings_reentries_and_a_cancellation(told, clock):
    evening = Evening(
        clock,
        14,
        sessions="as_they_fill",
        tables_at_once=2,
        reentry={"buy_in": 5_00, "fee": 0},
        expected_entries=28,
    )
    evening.order("start")
    match = evening.open_matches()[0]
    evening.post(match)
    told()
    loser = evening.rebuy(max(evening.guests_at(match))).entry
    evening.order("refund", entry_id=loser.pk)
    evening.order("disqualify", entry_id=loser.pk)
    evening.order("cancel")
    assert [(one["type"], one["data"].get("attempt")) for one in told()] == [
        ("entry.created", 2),
        ("entry.cancelled", 2),
        ("player.disqualified", None),
        ("event.cancelled", None),
    ]


@pytest.mark.django_db(transaction=True)
def test_an_online_event_in_batches_tells_each_table_and_prize_once(told, clock, monkeypatch):
    monkeypatch.setattr("core.bulk.BATCH", 6)
    event = played_event(clock, 12)
    tables = sum(one.matches.count() for one in event.bracket.rounds.all())
    assert Counter(kinds(told())) == {
        "entry.created": 12,
        "table.seated": tables,
        "result.posted": tables,
        "prize.paid": event.entries.filter(prize__gt=0).count(),
        "event.finished": 1,
    }


def test_every_type_is_documented():
    documented = re.findall(
        r"^\| `([a-z.]+)` \|", (settings.BASE_DIR / "docs/webhooks.md").read_text(), re.M
    )
    assert {*news.TYPES, news.PING} <= set(documented)


def test_a_refused_letter_is_retried_under_its_id_until_it_is_given_up(told, receiver, clock):
    receiver.answers_with(500, b"Broken")
    enter_all(make_event(), funded_users(1))
    tries = []
    for attempt in range(letters.MOST_ATTEMPTS + 1):
        tries += told() + told()
        clock.advance(letters.LEASE_SECONDS * 2**attempt)
    assert tries == [tries[0]] * letters.MOST_ATTEMPTS
    letter = Letter.objects.exclude(webhook=None).get()
    assert (letter.outcome, letter.due_at, letter.sent_at) == ("500 Broken", None, None)


def test_a_silent_receiver_costs_one_wait_and_holds_up_no_mail(
    webhook, receiver, monkeypatch, clock, mailoutbox
):
    enter_all(make_event(), funded_users(3))
    tasks.sweep_mail()
    assert (len(mailoutbox), receiver.requests) == (3, [])
    with monkeypatch.context() as patch:
        patch.setattr(posting, "post", lambda *request: posting.Answer(None, "No answer."))
        for _ in range(2):
            tasks.sweep_webhooks()
    assert sorted(webhook.letters.values_list("attempts", flat=True)) == [0, 0, 1]
    clock.advance(sending.REST_SECONDS)
    tasks.sweep_webhooks()
    assert len(receiver.heard()) == 2


def test_receivers_take_turns(webhook, receiver, monkeypatch):
    monkeypatch.setattr(sending, "TURN_SECONDS", 0)
    Webhook.objects.create(name="Other", url=f"{receiver.url}2")
    enter_all(make_event(), funded_users(3))
    tasks.sweep_webhooks()
    assert [one.path for one in receiver.requests] == ["/hook?key=1", "/hook?key=12"]


def test_old_letters_are_cleared_but_no_mail(webhook, clock):
    event, (ada, bob) = make_event(), funded_users(2)
    entering.enter(event.pk, ada)
    clock.advance(60)
    entering.enter(event.pk, bob)
    clock.advance(sending.KEEP_DAYS * 24 * 3600 - 30)
    tasks.clear_old_webhook_letters()
    assert (webhook.letters.count(), Letter.objects.filter(webhook=None).count()) == (1, 2)


def test_adding_testing_retrying_and_deleting_in_admin(owner, receiver):
    root, typed = "/admin/tournaments/webhook/", {"name": "Site", "is_on": "on", "entries": "on"}
    assert (
        "not a public address"
        in owner.post(f"{root}add/", typed | {"url": "http://10.1.2.3/"}).text
    )
    page = owner.post(f"{root}add/", typed | {"url": receiver.url}).url
    assert (
        "already has this address" in owner.post(f"{root}add/", typed | {"url": receiver.url}).text
    )
    webhook = Webhook.objects.get()

    def press(**button):
        return owner.post(f"{root}{webhook.pk}/act/", button, follow=True).text

    assert "The test arrived" in press(test="")
    receiver.answers_with(500, b"<b>Broken</b>")
    assert "answered 500. &lt;b&gt;Broken" in press(test="")
    enter_all(make_event(), funded_users(3))
    tasks.sweep_webhooks()
    assert kinds(receiver.heard()) == ["ping"] * 2 + ["entry.created"] * 3
    assert "3 not delivered" in owner.get(root).text
    assert "Retry the 3 that failed" in owner.get(f"{page}?failed").text
    receiver.answers_with(200)
    assert "1 will be tried again" in press(retry=sending.failed(webhook).first().key)
    assert "2 will be tried again" in press(retry="")
    assert "Nothing is left" in press(retry="")
    tasks.sweep_webhooks()
    assert len(receiver.heard()) == 3
    assert webhook.secret not in press(renew="")
    assert "tests a minute" in [press(test="") for _ in range(5)][-1]
    old = hidden_fields(owner.get(page))
    owner.post(page, old | {"name": "Site", "url": receiver.url, "entries": "on"})
    assert not Webhook.objects.get().is_on
    assert "with its letters" in owner.get(f"{root}{webhook.pk}/delete/").text
    owner.post(f"{root}{webhook.pk}/delete/", {"post": "yes"})
    assert not Letter.objects.exclude(webhook=None).exists()


def test_a_director_cannot_see_or_use_a_webhook(client, webhook, receiver):
    client.force_login(member("Director"))
    root = f"/admin/tournaments/webhook/{webhook.pk}"
    assert client.get(f"{root}/change/").status_code == 403
    assert client.post(f"{root}/act/", {"test": ""}).status_code == 403
    assert receiver.requests == []
