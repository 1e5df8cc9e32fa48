"""A director's message."""

import pytest

from accounts.models import User
from tests.support.desk import desk_url, hidden_fields, member
from tests.support.evenings import Evening
from tests.support.events import enter_all, enter_bots, funded_users, make_event
from tournaments.entries import entering
from tournaments.models import Letter, Notice
from tournaments.outbox import mail, notices
from tournaments.running import lifecycle

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]
TYPED = {"audience": "everybody", "subject": "Parking", "text": "Use the side gate."}


@pytest.fixture
def director(client):
    client.force_login(user := member("Director", "Dee"))
    return user


@pytest.fixture
def sent(mailoutbox):
    def send():
        mailoutbox.clear()
        Letter.objects.exclude(kind=mail.NOTICE).delete()
        mail.send_due()
        return list(mailoutbox)

    return send


def previewed(client, event, **changes):
    """The preview, and what its button sends."""
    shown = client.post(desk_url("write", event), TYPED | changes)
    return shown.text, TYPED | changes | hidden_fields(shown) | {"send": ""}


def press(client, event, form):
    return client.post(desk_url("write", event), form, follow=True).text


def test_it_is_previewed_sent_once_and_logged(client, director, sent):
    event, (ada, bob, cy, gone) = make_event(), funded_users(4)
    enter_all(event, [ada, bob, cy, gone])
    enter_bots(event, 1)
    entering.withdraw(event.pk, gone)
    User.objects.filter(pk=cy.pk).update(email=None, kind="walk_in")
    text, form = previewed(client, event)
    for words in ("Hello Player 1", "Send to 2 people", "1 has no email address", "Player 3"):
        assert words in text
    assert sent() == []
    assert "on its way to 2 people" in press(client, event, form)
    assert "not sent twice" in press(client, event, form)
    assert [(one.to, one.subject, one.reply_to) for one in sent()] == [
        ([user.email], "Friday Night: Parking", []) for user in (ada, bob)
    ]
    line = event.acts.get(action="Sent a message")
    assert (line.by, line.detail) == (director, "Everybody who is entered (2 by mail): Parking")
    assert "2 sent" in client.get(desk_url("write", event)).text


def test_text_stays_text(client, director, sent):
    enter_all(event := make_event(), funded_users(1))
    typed = {"subject": "{0} <b>\r\nBcc: x@example.com", "text": "<i>{{ url }} & {% now 'Y' %}"}
    text, form = previewed(client, event, takes_replies="on", **typed)
    assert "<i>{{" not in text + press(client, event, form)
    [letter] = sent()
    assert letter.subject == "Friday Night: {0} <b> Bcc: x@example.com"
    assert (letter.message()["Bcc"], letter.reply_to) == (None, [director.email])
    assert typed["text"] in letter.body


def test_what_was_not_previewed_is_not_sent(client, director):
    enter_all(event := make_event(), funded_users(1))
    _, form = previewed(client, event)
    assert "You changed it after the preview" in press(client, event, form | {"text": "Other"})
    assert "Not sent yet" in press(client, event, TYPED | {"send": ""})
    assert not Notice.objects.exists()


def test_limits_of_size_and_rate(client, director, clock, monkeypatch):
    monkeypatch.setattr(notices, "MOST_A_DAY", 1)
    enter_all(event := make_event(), funded_users(1))
    assert "at most 4000" in previewed(client, event, text="a" * 4001)[0]
    assert "at most 120" in previewed(client, event, subject="a" * 121)[0]
    press(client, event, previewed(client, event, text="a\r\n" * 2000)[1])
    form = previewed(client, event)[1]
    refused = press(client, event, form)
    assert "messages in 24 hours" in refused
    assert TYPED["text"] in refused
    clock.advance(24 * 3600)
    assert "on its way to 1 person" in press(client, event, form)


def test_the_waitlist_is_an_audience_of_its_own(client, director, sent):
    event, users = make_event(capacity=2), funded_users(3)
    enter_all(event, users[:2])
    entering.join_waitlist(event.pk, users[2])
    press(client, event, previewed(client, event, audience="waitlist")[1])
    assert [one.to for one in sent()] == [[users[2].email]]


def test_one_session_before_and_after_it_is_seated(client, director, clock, sent):
    times = [{"minutes": 0}, {"minutes": 60}]
    evening = Evening(
        clock, director=director, sessions=times, tables_at_once=1, expected_entries=12
    )
    for guest in range(1, 9):
        entry = evening.sell(session=1 + guest % 2)
        User.objects.filter(pk=entry.user_id).update(email=f"{guest}@example.com")
    event = evening.event
    for _ in range(2):
        [_, first, _] = notices.audiences(event)
        press(client, event, previewed(client, event, audience=first)[1])
        assert [one.to for one in sent()] == [[f"{guest}@example.com"] for guest in (2, 4, 6, 8)]
        evening.order("start")
    assert [one.audience_name[-9:] for one in event.notices.all()] == ["session 1", "Session 1"]
    assert "valid choice" in previewed(client, make_event(), audience=first)[0]


def test_a_large_field_is_written_to_in_batches(client, director, clock, sent, monkeypatch):
    monkeypatch.setattr("core.bulk.BATCH", 2)
    enter_all(event := make_event(), funded_users(5))
    press(client, event, previewed(client, event)[1])
    assert not Letter.objects.filter(kind=mail.NOTICE).exists()
    lifecycle.advance(event.pk)
    counts = []
    for _ in range(4):
        counts.append(len(sent()))
        clock.advance(notices.BATCH_SECONDS)
    assert counts == [2, 2, 1, 0]
    assert Notice.objects.get().is_addressed
