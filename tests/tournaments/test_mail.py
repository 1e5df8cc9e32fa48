"""Letters, and the calendar file."""

import socket
import threading
from datetime import timedelta

import pytest
from django.core.mail import EmailMessage

from accounts.models import User
from core import clock as site_clock
from core import vital
from tests.support.events import enter_all, funded_users, go_to, make_event, play
from tests.support.people import make_user
from tournaments import tasks
from tournaments.entries import entering
from tournaments.models import Letter
from tournaments.outbox import letters, mail
from tournaments.running import chores, endings
from tournaments.running.locking import changing

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]


@pytest.fixture
def sent(mailoutbox):
    def send():
        mailoutbox.clear()
        tasks.sweep_mail()
        tasks.sweep_mail()
        return [(*letter.to, letter.subject) for letter in mailoutbox]

    return send


def test_entry_offer_reminder_and_cancellation_are_each_sent_once(clock, sent):
    event, users = make_event(capacity=2), [make_user(name) for name in ("Ada", "Bob", "Cy")]
    ada, bob, cy = (user.email for user in users)
    enter_all(event, users[:2] * 2)
    entering.join_waitlist(event.pk, users[2])
    assert sent() == [(to, "You are entered in Friday Night") for to in (ada, bob)]
    for _ in range(2):
        go_to(event, clock, event.starts_at - timedelta(minutes=30))
    assert sent() == [(to, "Friday Night starts soon") for to in (ada, bob)]
    entering.withdraw(event.pk, users[0])
    assert sent() == [(cy, "A seat is free in Friday Night")]
    for _ in range(2):
        with changing(event.pk) as event:
            endings.cancel(event, "The power is out.")
    assert sorted(sent()) == [(to, "Friday Night is cancelled") for to in (bob, cy)]


def test_a_prize_is_announced_once(clock, sent, mailoutbox):
    event = make_event()
    enter_all(event, funded_users(2))
    sent()
    User.objects.update(kind=User.Kind.BOT)  # So that they play.
    with changing(play(event, clock).pk) as event:
        chores.add(event, event.Chore.PAYOUT)
    winner = event.entries.get(place=1).user
    assert [to for to, subject in sent() if "prize" in subject] == [winner.email]
    assert "won 20.00" in mailoutbox[-1].body


def test_names_stay_text_and_times_are_the_readers_own(sent, mailoutbox):
    event = make_event(name="<b>Cup</b> & {0}\r\nBcc: x@example.com")
    entering.enter(event.pk, make_user("O'Neil", time_zone="Asia/Tokyo"))
    assert sent()[0][1] == "You are entered in <b>Cup</b> & {0} Bcc: x@example.com"
    assert mailoutbox[0].message()["Bcc"] is None
    assert "Hello O'Neil" in mailoutbox[0].body
    assert "Sunday 3 March 2030, 03:00 JST" in mailoutbox[0].body


def test_a_letter_that_fails_is_tried_again_later(clock, sent, monkeypatch):
    def refuse(message):
        raise ConnectionRefusedError

    enter_all(make_event(), funded_users(1))
    with monkeypatch.context() as patch:
        patch.setattr(EmailMessage, "send", refuse)
        assert sent() == []
    assert sent() == []
    clock.advance(letters.LEASE_SECONDS)
    assert len(sent()) == 1
    clock.advance(letters.LEASE_SECONDS)
    assert sent() == []


def test_a_silent_server_costs_a_sweep_one_wait_and_no_letter_an_attempt(clock, sent, settings):
    enter_all(make_event(), funded_users(3))
    working = settings.EMAIL_BACKEND
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = silent.getsockname()
        settings.EMAIL_TIMEOUT = 0.01
        for _ in range(letters.MOST_ATTEMPTS + 1):
            tasks.sweep_mail()
            assert Letter.objects.filter(due_at__gt=site_clock.now()).count() == 1
            clock.advance(letters.LEASE_SECONDS)
    settings.EMAIL_BACKEND = working
    assert len(sent()) == 3


def test_a_process_that_is_stopping_leaves_the_other_letters_due(sent, monkeypatch):
    enter_all(make_event(), funded_users(3))
    with monkeypatch.context() as patch:
        patch.setattr(vital, "stopping", threading.Event())
        patch.setattr(EmailMessage, "send", lambda message: vital.stopping.set())
        tasks.sweep_mail()
    assert len(sent()) == 2


def test_a_refused_letter_is_tried_for_days(clock, sent, monkeypatch):
    enter_all(make_event(), funded_users(1))
    with monkeypatch.context() as patch:
        patch.setattr(EmailMessage, "send", lambda message: 1 / 0)
        for _ in range(24):
            assert sent() == []
            clock.advance(3600)
    clock.advance(24 * 3600)
    assert len(sent()) == 1


def test_a_late_reminder_or_offer_is_dropped_once_its_news_is_gone(clock, sent):
    event, users = make_event(capacity=2), funded_users(3)
    enter_all(event, users[:2])
    entering.join_waitlist(event.pk, users[2])
    go_to(event, clock, event.starts_at - timedelta(minutes=30))
    entering.withdraw(event.pk, users[0])
    with changing(event.pk) as event:
        endings.cancel(event, "The power is out.")
    assert Letter.objects.filter(kind__in=[mail.REMINDER, mail.OFFERED]).count() == 3
    assert not [subject for _, subject in sent() if "soon" in subject or "free" in subject]


def test_the_calendar_file(client):
    event = make_event(name="Cup; one, two", description="é" * 60 + "\r\nEND:VEVENT")
    answer = client.get(f"/events/{event.slug}/calendar.ics")
    assert answer["Content-Type"] == "text/calendar; charset=utf-8"
    assert max(map(len, answer.content.split(b"\r\n"))) <= 75
    lines = answer.text.replace("\r\n ", "").split("\r\n")
    assert lines.count("END:VEVENT") == 1
    assert {
        "DTSTART:20300302T180000Z",
        "DTEND:20300302T180500Z",
        r"SUMMARY:Cup\; one\, two",
        "DESCRIPTION:" + "é" * 60 + r"\nEND:VEVENT",
    } <= set(lines)
    unfilled = make_event(sit_and_go=True, capacity=6)
    assert client.get(f"/events/{unfilled.slug}/calendar.ics").status_code == 404


def test_a_later_calendar_file_replaces_the_earlier_one(client, clock):
    def download():
        text = client.get(f"/events/{event.slug}/calendar.ics").text
        clock.advance(1)
        return dict(line.split(":", 1) for line in text.splitlines() if line[0] != " ")

    event = make_event()
    first = download()
    with changing(event.pk) as event:
        event.starts_at += timedelta(hours=1)
    moved = download()
    with changing(event.pk) as event:
        endings.cancel(event, "The power is out.")
    cancelled = download()
    assert (moved["DTSTART"], cancelled["STATUS"]) == ("20300302T190000Z", "CANCELLED")
    assert first["UID"] == moved["UID"] == cancelled["UID"]
    assert 0 <= int(first["SEQUENCE"]) < int(moved["SEQUENCE"]) < int(cancelled["SEQUENCE"]) < 2**31
