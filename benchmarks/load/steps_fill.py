"""Stages large events beside a running site, sets each step off, and times the site taking it.

Entries, payments and what happens at the tables are made up. Everything timed is the site's own.
"""

import json
import sys
import time
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import django

django.setup()

from django.db import connection, transaction

from accounts.models import User
from bracket.models import Entrant, Round
from bracket.rounds import progress, results
from core import bulk, clock
from tables.models import Seat, Table
from tournaments.events import editing
from tournaments.models import Attempt, Entry, Event
from tournaments.running import event_tables, timetable
from tournaments.running.locking import changing
from tournaments.running.orders import giving
from wallet import ledger
from wallet.models import Account, Line, Transaction

BUY_IN, FEE = 10_00, 1_00
DAY = 24 * 3600
STAGED_AT_ONCE = 10_000
PATIENCE_SECONDS = 240
# Moves that had to wait, for a step or for staging, are answered within this long.
SETTLING_SECONDS = 0.5

Timings = dict[str, dict[str, float]]


def _people(count: int) -> list[int]:
    like = User(born=date(1990, 1, 1), password="!")
    rows = [(f"Entrant {n}", f"entrant{n}", f"entrant{n}@example.com") for n in range(count)]
    return bulk.insert(like, ["name", "name_key", "email"], rows)


def _charge(event: Event, users: list[int]) -> list[int]:
    """From wallets that nobody funded, which the refunds bring back to zero."""
    bulk.append(Account(kind="player"), ["user_id"], [(user,) for user in users], once=True)
    wallets = Account.objects.filter(kind="player", user__gte=users[0], user__lte=users[-1])
    pool, house = ledger.pool_account(event.reference).pk, ledger.house_account().pk
    keys, lines = [], []
    for user, wallet in bulk.fetch(wallets.order_by("user"), "user", "pk"):
        keys.append((key := f"entry:{event.pk}:{user}",))
        lines += [(key, wallet, -BUY_IN - FEE), (key, pool, BUY_IN), (key, house, FEE)]
    like = Transaction(kind="entry", memo="Entry", reference=event.reference, currency="PLAY")
    with transaction.atomic():
        bulk.append(Line(), ["transaction_id", "account_id", "amount"], lines)
        return bulk.insert(like, ["key"], keys)


def _analyse() -> None:
    """As PostgreSQL would have by itself, while a real field entered and played."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")


class Stage:
    def __init__(self, users: list[int], timings: Timings, director: User, **terms: Any) -> None:
        self.timings, self.director = timings, director
        draft = editing.create(name="Load", starts_at=clock.after(DAY), break_seconds=DAY, **terms)
        self.event = event = editing.publish(draft.pk)
        for start in range(0, len(users), STAGED_AT_ONCE):
            some = users[start : start + STAGED_AT_ONCE]
            entrants = bulk.insert(Entrant(), ["user_id"], [(user,) for user in some])
            payments = _charge(event, some) if event.cost else [None] * len(some)
            rows = list(zip(some, some, entrants, strict=True))
            like = Entry(event=event, status=Entry.Status.ENTERED)
            entries = bulk.insert(like, ["user_id", "position", "entrant_id"], rows)
            first = Attempt(buy_in=event.buy_in, fee=event.fee, tender=Attempt.Tender.WALLET)
            bulk.append(
                first, ["entry_id", "payment_id"], list(zip(entries, payments, strict=True))
            )
        _analyse()

    @property
    def round(self) -> Round:
        round_ = progress.current_round(self.event.bracket)
        assert round_ is not None
        return round_

    def _state(self) -> tuple[Any, ...]:
        row = Event.objects.filter(pk=self.event.pk)
        return row.values_list("error", "chores", "due_at", "revision", "status").get()

    def take(self, name: str, set_off: Callable[[], object]) -> None:
        """The wait for the sweep is left out, since it would flatter the ratio."""
        time.sleep(SETTLING_SECONDS if name else 0)
        started = time.time()
        set_off()
        taken_up = time.time()
        own, first = taken_up - started, self._state()
        unclaimed = results.unclaimed().filter(round__bracket=self.event.bracket_id)
        while True:
            asked_at = time.time()
            error, chores, due_at, *_ = state = self._state()
            if error or time.time() > started + PATIENCE_SECONDS:
                raise SystemExit(f"The step {name} did not end. {error}")
            if not (chores or timetable.has_come(due_at) or unclaimed.exists()):
                if state == self._state():
                    break
            elif state == first:
                taken_up = asked_at
            time.sleep(min(0.1, 0.005 + (time.time() - taken_up) / 20))
        if name:
            seconds = own + time.time() - taken_up
            time.sleep(SETTLING_SECONDS)
            self.timings[name] = {"seconds": seconds, "from": started, "until": time.time()}

    def change(self, **values: object) -> None:
        with changing(self.event.pk) as event:
            for name, value in values.items():
                setattr(event, name, value)

    def order(self, name: str) -> None:
        """With its preview, as from the desk."""
        self.event.refresh_from_db()
        seen = giving.prepare(name, giving.target(self.event, self.director)).fingerprint
        answers = {"reason": "Benchmark", "text": "Tea is up."}
        giving.give(name, self.event.pk, self.director, answers, seen=seen)

    def start(self, name: str = "") -> None:
        self.take(
            name, partial(self.change, closes_at=clock.now(), starts_at=clock.now(), reminded=True)
        )

    def end_break(self, name: str = "") -> None:
        self.take(name, partial(self.order, "start"))

    def _fill_seats(self, changes: str) -> list[int]:
        """The earlier a player entered, the lower their seat's number, and the better they do."""
        tables = event_tables.open_tables(self.event)
        ranked = "SELECT id, row_number() OVER (PARTITION BY table_id ORDER BY entrant) AS n"
        ranked += f" FROM {Seat._meta.db_table} WHERE table_id BETWEEN %s AND %s"
        update = f"UPDATE {Seat._meta.db_table} AS seat SET number = n{changes}"
        with connection.cursor() as cursor:
            sql = f"{update} FROM ({ranked}) AS ranked WHERE seat.id = ranked.id"
            cursor.execute(sql, [tables[0], tables[-1]])
        return tables

    def begin_tables(self) -> None:
        """Their first hand is a day away, so that the sweep plays for nobody."""
        tables, later = self._fill_seats(""), clock.after(DAY)
        rows = Table.objects.filter(pk__range=(tables[0], tables[-1]))
        rows.update(status=Table.Status.PLAYING, seq=1, began_at=later, deadline=later)
        _analyse()

    def end_tables(self, name: str = "") -> None:
        time.sleep(4 * SETTLING_SECONDS if name else 0)  # The seating's task looks once more.
        tables = self._fill_seats(", place = n, came = TRUE, half_chips = chips * 4 / n")
        event = Event.objects.filter(pk=self.event.pk)
        event.update(error="Staging")  # The sweep leaves the results of a stuck event alone.
        rows = Table.objects.filter(pk__range=(tables[0], tables[-1]))
        rows.update(status=Table.Status.FINISHED, finished_at=clock.now(), deadline=None)
        _analyse()

        def release() -> None:
            if not event.filter(error="Staging").update(error="", due_at=clock.now()) and name:
                raise SystemExit(f"The step {name} began before it was timed.")

        self.take(name, release)

    def check(self, status: str) -> None:
        self.event.refresh_from_db()
        left = ledger.balance(ledger.pool_account(self.event.reference))
        if self.event.status != status or left or event_tables.open_tables(self.event):
            raise SystemExit(f"The event is {self.event.status}, with {left} left in its pool.")


def _play_to_the_end(stage: Stage) -> None:
    stage.start()
    stage.end_tables("results")
    stage.end_break("draw")
    while True:
        if progress.pending_draw(stage.round):
            stage.end_break()
        stage.end_break("seating-drawn" if stage.round.number == 2 else "")
        if stage.round.is_final:
            break
        stage.end_tables()
    stage.end_tables("payout")
    stage.check(Event.Status.FINISHED)


def _share(stage: Stage) -> None:
    stage.start()
    stage.end_tables()
    stage.end_break("seating-second")
    stage.begin_tables()
    stage.take("share", partial(stage.order, "share"))
    stage.check(Event.Status.FINISHED)


def _cancel(stage: Stage) -> None:
    stage.take("reminders", partial(stage.change, starts_at=clock.after(1200)))
    stage.take("closing", partial(stage.change, closes_at=clock.now()))
    stage.start("seating-first")
    stage.begin_tables()
    for name in ("pause", "announce", "resume", "cancel"):
        stage.take(name, partial(stage.order, name))
    stage.check(Event.Status.CANCELLED)


def take_steps(*sizes: int) -> list[Timings]:
    users, director = _people(max(sizes)), User.objects.earliest("pk")
    free = {"guarantee": 1_000_000_00}
    # A worker's first event is slow whatever its size, which would flatter the ratio.
    Stage(users[:14], {}, director, format="elimination").start()
    measured = []
    for size in sizes:
        measured.append(timings := Timings())
        stage = partial(Stage, users[:size], timings, director)
        _cancel(stage(format="elimination", buy_in=BUY_IN, fee=FEE))
        _play_to_the_end(stage(format="series", **free))
        _share(stage(format="elimination", **free))
    return measured


if __name__ == "__main__":
    _, answer, *numbers = sys.argv[1:]
    Path(answer).write_text(json.dumps(take_steps(*map(int, numbers))))
