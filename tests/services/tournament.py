"""A tournament on real server processes, with players on real sockets."""

import json
import sqlite3
import threading
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import psycopg
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from config.processes import Processes
from tests.support.waiting import wait_for

RETRY_SECONDS = 0.3
# At this pace, a player's clock starts less than a second after the move before it.
PACE, WATCHING_SECONDS = "0.05", 1
START_BALANCE, BUY_IN, FEE = 1_000_00, 10_00, 1_00


def health(port):
    return httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False, timeout=30).json()


class Player(threading.Thread):
    """Finds its table, bets the minimum, stands, and reconnects as a browser does."""

    def __init__(self, tournament, user_id, session, port):
        super().__init__(daemon=True)
        self.tournament, self.user_id, self.session, self.port = tournament, user_id, session, port
        self.acknowledged = set()

    def run(self):
        while not self.tournament.over.wait(RETRY_SECONDS):
            with suppress(OSError, WebSocketException, psycopg.Error, sqlite3.Error):
                if code := self.tournament.table_of(self.user_id):
                    self._play(code)

    def _play(self, code):
        address = f"ws://127.0.0.1:{self.port}/ws/tables/{code}/"
        cookie = {"Cookie": f"sessionid={self.session}"}
        with connect(address, additional_headers=cookie, proxy=None) as socket:
            ready = False
            for message in map(json.loads, socket):
                if message["type"] == "waiting" and not ready:
                    ready = True
                    socket.send('{"type": "ready", "value": ""}')
                elif message["type"] == "refused":
                    self.tournament.over.wait(RETRY_SECONDS)
                    socket.send('{"type": "sync"}')
                elif message["type"] in ("snapshot", "update"):
                    self._answer(socket, code, message)
                    if message["status"] == "finished":
                        return

    def _answer(self, socket, code, message):
        seat, options = message["you"]["seat"], message["you"]["options"]
        for event in message.get("events", [])[:1]:
            self.tournament.last_played[code] = time.monotonic()
            if event["seat"] == seat and event["kind"] in ("bet", "decline", "stand"):
                self.acknowledged.add((code, message["seq"], f"move {seat} {event['kind']}"))
        if options:
            self.tournament.hurry.wait(self.tournament.thinking)
            move = "decline" if "decline" in options else "stand"
            if "bet" in options:
                move = f"bet {options['bet']['min']}"
            socket.send(json.dumps({"type": "move", "seq": message["seq"], "move": move}))


class Tournament:
    def __init__(self, processes):
        self.processes, self.variables = processes, processes.environment
        self.players, self.over, self.hurry = [], threading.Event(), threading.Event()
        # Until they must hurry, players take seconds to move, so that play outlasts the outages.
        self.thinking = 0.4
        self.last_played = {}  # by table

    def prepare(self, players, hands, seconds):
        """Returns each player's user id and session key."""
        self.clock_seconds = seconds
        numbers = map(str, (players, hands, seconds))
        assert self.processes.run(*numbers, module="tests.services.prepare") == 0
        lines = Path(self.variables["CUTCARD_DATA_DIR"], "sessions").read_text().splitlines()
        return [(int(user_id), session) for user_id, session in map(str.split, lines)]

    def bring(self, people, ports):
        for index, person in enumerate(people):
            self.players.append(Player(self, *person, ports[index % len(ports)]))
            self.players[-1].start()

    def query(self, sql):
        if url := self.variables["DATABASE_URL"]:
            connection = psycopg.connect(url)
        else:
            connection = sqlite3.connect(f"{self.variables['CUTCARD_DATA_DIR']}/cutcard.sqlite3")
        with closing(connection):
            return connection.execute(sql).fetchall()

    def table_of(self, user_id):
        rows = self.query(
            "SELECT code FROM tables_table t JOIN tables_seat ON table_id = t.id"
            f" WHERE user_id = {user_id} AND finished_at IS NULL"
        )
        return rows[0][0] if rows else None

    def kill(self, name):
        process = self.processes.running.pop(name)
        process.kill()
        process.wait()

    def see_everybody_move(self):
        before = [(player, len(player.acknowledged)) for player in self.players]
        wait_for(lambda: all(len(one.acknowledged) > count for one, count in before), "moves")

    def outlast_a_clock(self):
        """Wait until a table has stood still for longer than a player may take."""

        def stood_still():
            return time.monotonic() - min(list(self.last_played.values()))

        wait_for(lambda: stood_still() > self.clock_seconds + WATCHING_SECONDS, "a clock's end")

    def has_finished(self):
        return self.query("SELECT status FROM tournaments_event") == [("finished",)]

    def finish_unharmed(self):
        self.hurry.set()
        wait_for(self.has_finished, "the event to finish")
        log = self.query(
            'SELECT code, m.seq, "order" FROM tables_move m JOIN tables_table t ON t.id = table_id'
        )
        stored = {(code, seq, " ".join(order.split()[:3])) for code, seq, order in log}
        for player in self.players:
            assert player.acknowledged
            assert player.acknowledged <= stored
        # A hand's line lists the seats that were absent.
        assert [line for line in log if "timeout" in line[2] or line[2].startswith("hand ")] == []
        assert "restart" in {order for _, _, order in log}
        money = self.query(
            "SELECT e.prize, sum(l.amount) FROM tournaments_entry e"
            " JOIN wallet_account a ON a.user_id = e.user_id"
            " JOIN wallet_line l ON l.account_id = a.id GROUP BY e.id"
        )
        assert {balance - prize for prize, balance in money} == {START_BALANCE - BUY_IN - FEE}
        assert sum(prize for prize, _ in money) == len(money) * BUY_IN
        assert self.processes.run("audit") == 0


@contextmanager
def tournament(folder, **variables):
    defaults = {"CUTCARD_DATA_DIR": str(folder / "data"), "CUTCARD_PACE": PACE}
    defaults |= {"DATABASE_URL": "", "REDIS_URL": "", "CUTCARD_SECRET_KEY": "shared" * 10}
    with Processes(defaults | variables) as processes:
        running = Tournament(processes)
        try:
            yield running
        finally:
            running.over.set()
