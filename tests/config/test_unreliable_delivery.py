"""Tasks and messages are repeated, dropped and reordered. A failure's name holds its seed.

For a longer search, set CUTCARD_TEST_SEEDS to the number of seeds.
"""

import asyncio
import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from random import Random

import pytest
from celery import Task
from django.core.management import call_command
from django.db import connection

from blackjack.commands import RefusedError, StartHand
from core import entropy
from tables import audit, journal
from tables.sockets.consumer import TableSocket
from tables.sockets.host import Host
from tables.tasks import sweep_tables
from tests.support import events
from tests.support.people import make_user
from tests.support.tables import begin, make_table, state_of
from tournaments.running import simulation
from tournaments.tasks import sweep_events, sweep_mail
from wallet import ledger

SEEDS = range(int(os.environ.get("CUTCARD_TEST_SEEDS", "6")))
FIELDS = [("cruise", 9), ("elimination", 8), ("series", 11)]


class Post:
    """Loses a fifth of what it is given, doubles another, and delivers in any order."""

    def __init__(self, seed):
        self.dice, self.pending = Random(seed), []

    def send(self, delivery):
        self.pending += [delivery] * self.dice.choice([0, 1, 1, 1, 2])

    def some(self):
        self.dice.shuffle(self.pending)
        return [self.pending.pop() for _ in range(self.dice.randint(0, len(self.pending)))]


def enter(seed, name, field):
    with entropy.seeded(seed):
        event = events.make_event(format=name, rules={"hands": 2}, slug=entropy.new_token())
        events.enter_bots(event, field)
    return event


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_events_end_once_and_pay_once_however_tasks_arrive(
    transactional_db, clock, monkeypatch, seed
):
    post = Post(seed)
    monkeypatch.setattr(Task, "delay", lambda task, *args: post.send(partial(task, *args)))
    running = [enter(3 * seed + index, *field) for index, field in enumerate(FIELDS)]
    clock.now = running[0].starts_at
    with entropy.seeded(1000 + seed):
        for _ in range(300):
            for sweep in (sweep_tables, sweep_events, sweep_mail):
                sweep.delay()
            for task in post.some():
                task()
            clock.advance(post.dice.choice([0, 1, 30, 300]))
            if not type(running[0]).objects.filter(ended_at=None).exists():
                break
        for late in list(post.pending):
            late()
    for event, (_, field) in zip(running, FIELDS, strict=True):
        event.refresh_from_db()
        assert event.status == "finished"
        assert simulation.outcome(event)["pool"] == field * event.buy_in
        assert ledger.balance(ledger.pool_account(event.reference)) == 0
        paid = ledger.pool_account(event.reference).lines.filter(amount__lt=0)
        assert ledger.total(paid) == -field * event.buy_in
    call_command("audit")


class AtOnce:
    """Stands in for a host's threads, so that nothing but the seed decides the order."""

    async def run(self, work, *args, **kwargs):
        return work(*args, **kwargs)


class Player(TableSocket):
    def __init__(self, user_id, post):
        super().__init__()
        self.user_id, self.post, self.heard = user_id, post, []

    def push(self, text):
        if (message := json.loads(text))["type"] != "refused":
            self.heard.append(message)

    def act(self):
        options, seq = self.heard[-1]["you"]["options"], self.heard[-1]["seq"]
        move = self.post.dice.choice(sorted(options.keys() & {"hit", "stand", "decline"}) or [""])
        if "bet" in options:
            move = f"bet {options['bet']['min'] * self.post.dice.randint(1, 9)}"
        if move:
            text = json.dumps({"type": "move", "seq": seq, "move": move})
            self.post.send(partial(self.receive, text))


async def deal(room):
    with suppress(RefusedError):
        await room.submit(lambda live, now: StartHand())


async def play_across_processes(table, users, post, monkeypatch):
    async def publish(topic, **body):
        for host in hosts:
            if topic == journal.STEPS_TOPIC:
                post.send(partial(hear, host, body))

    async def hear(host, body):
        host._hear_steps(body)

    connection.ensure_connection()  # Before any task starts, or each would open one of its own.
    for module in ("node", "writer"):
        monkeypatch.setattr(f"tables.sockets.{module}.Threads", lambda *_: AtOnce())
    hosts, players = [Host(), Host(), Host()], [Player(user.pk, post) for user in users]
    monkeypatch.setattr("core.realtime.topics.publish", publish)
    for index, player in enumerate(players):
        player.room = await hosts[index % len(hosts)].enter(table.pk, player, player.user_id)
    for _ in range(3000):
        for player in players:
            player.act()
        host = post.dice.choice(hosts)
        post.send(host._make_up_for_lost_messages)
        post.send(partial(deal, host.rooms[table.pk]))
        await asyncio.gather(*(delivery() for delivery in post.some()))
        if all(player.heard[-1]["status"] == "finished" for player in players):
            break
    connection.close()
    return players


@pytest.mark.parametrize("seed", SEEDS)
def test_every_process_shows_the_stored_game_however_messages_arrive(
    transactional_db, clock, monkeypatch, seed
):
    async def no_heartbeat(host):
        pass

    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    monkeypatch.setattr(Host, "_keep_beating", no_heartbeat)
    monkeypatch.setattr("tables.sockets.host.ON_ITS_WAY_SECONDS", 0)
    monkeypatch.setattr("tables.sockets.room.Room.set_timer", lambda room: None)
    users = [make_user(name) for name in ("Ada", "Ben", "Cy", "Di")]
    with entropy.seeded(seed):
        table = begin(make_table(users, format=FIELDS[seed % 3][0], hands=4))
    with ThreadPoolExecutor() as threads:
        scene = play_across_processes(table, users, Post(seed), monkeypatch)
        players = threads.submit(asyncio.run, scene).result()
    live = state_of(table)
    assert live.table.over
    public = [message["table"] for message in players[0].heard]
    for player in players:
        assert [message["seq"] for message in player.heard] == list(range(1, live.seq + 1))
        assert [message["table"] for message in player.heard] == public
    assert list(audit.problems()) == []
