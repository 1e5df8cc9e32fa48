"""Prepares a benchmark's database. It runs as a process of its own, with that site's settings."""

import json
import multiprocessing
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import django

django.setup()

from allauth.account.models import EmailAddress
from django.core.management import call_command
from django.db import connection, transaction
from django.urls import reverse

from accounts.bots import bot_users
from accounts.models import User
from benchmarks.load.fill_event import big_event, outcome
from benchmarks.load.people import people, sign_in
from blackjack.formats import default_rules
from blackjack.rules import MAX_HANDS
from core import clock
from tables import control, opening, sweep
from tables.models import Seat, Table
from tournaments.entries import entering
from tournaments.events import editing, terms
from tournaments.models import Event
from wallet import ledger
from wallet.play_money import ensure_starting_balance

SEATS = 7
BUY_IN = 10_00


def tables(count: int, seconds: int) -> list[dict[str, Any]]:
    """Long Elimination games that nobody leaves, paused until their players have connected."""
    call_command("migrate", verbosity=0)
    clocks = {"seconds": seconds, "long_seconds": seconds}
    rules = default_rules("elimination").changed(
        {"hands": MAX_HANDS, "chips": 1_000_000, "elimination_hands": []} | clocks
    )
    made = []
    with transaction.atomic():
        for _ in range(count):
            users = people(SEATS)
            table = Table(title="Load", format="elimination", rules=rules.as_json(), cuts=[1])
            seats = [Seat(user=user, entrant=user.pk, chips=rules.chips) for user in users]
            opening.open_tables([(table, seats)])
            opening.begin_play(table.pk)
            control.pause(table.pk)
            made.append({"code": table.code, "sessions": sign_in(users)})
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE" if connection.vendor == "postgresql" else "SELECT 1")
    return made


def finished_seats(count: int, hands: int) -> list[list[str]]:
    """Seats at tables that bots have played out: each one's review, and a session to ask with."""
    rules, found = default_rules("elimination").changed({"hands": hands}), []
    for _ in range(count):
        table = Table(title="Played", format="elimination", rules=rules.as_json(), cuts=[1])
        seats = [Seat(user=bot, entrant=bot.pk, chips=rules.chips) for bot in bot_users(SEATS)]
        opening.open_tables([(table, seats)])
        while Table.objects.filter(pk=table.pk, finished_at=None).exists():
            opening.begin_play(table.pk)
            sweep.play_what_is_due(table.pk)
        best = table.seats.order_by("place").values_list("number", flat=True)[:3]
        paths = [reverse("study:review", args=[table.code, number]) for number in best]
        found += [list(pair) for pair in zip(paths, sign_in(people(len(paths))), strict=True)]
    return found


def resume() -> None:
    for table_id in list(Table.objects.values_list("pk", flat=True)):
        control.resume(table_id)


def _event(**terms: Any) -> Event:
    draft = editing.create(name="Load", format="elimination", starts_at=clock.after(3600), **terms)
    return editing.publish(draft.pk)


def on_sale(capacity: int, buyers: int) -> dict[str, Any]:
    call_command("migrate", verbosity=0)
    event, users = _event(capacity=capacity, buy_in=BUY_IN, fee=1_00), people(buyers)
    with transaction.atomic():
        for user in users:
            EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=True)
            ensure_starting_balance(user)
    return {"event": event.pk, "path": f"/events/{event.slug}/enter/", "sessions": sign_in(users)}


def _enter_a_share(event_id: int, parts: int, part: int) -> tuple[float, float]:
    users = list(User.objects.order_by("pk"))[part::parts]
    started = time.time()
    for user in users:
        with suppress(entering.FullError):
            entering.enter(event_id, user)
    return started, time.time()


def rush(event_id: int, processes: int) -> float:
    """The seconds that it takes for everybody to enter, with no web server in between."""
    with multiprocessing.get_context("fork").Pool(processes) as pool:
        spans = pool.map(partial(_enter_a_share, event_id, processes), range(processes), 1)
    return max(end for _, end in spans) - min(start for start, _ in spans)


def sold(event_id: int) -> dict[str, int]:
    event = Event.objects.get(pk=event_id)
    paid = ledger.balance(ledger.pool_account(event.reference)) // BUY_IN
    return {"entered": terms.entered(event).count(), "paid": paid}


if __name__ == "__main__":
    jobs: list[Any] = [tables, finished_seats, resume, on_sale, rush, sold, big_event, outcome]
    name, answer, *numbers = sys.argv[1:]
    job = next(job for job in jobs if job.__name__ == name)
    Path(answer).write_text(json.dumps(job(*map(int, numbers))))
