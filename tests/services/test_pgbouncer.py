"""A cluster behind PgBouncer in transaction mode, as a user who owns a database and no more."""

import shutil

import httpx
import psycopg
import pytest

from config.local_services import LocalServer, free_port
from tests.services.tournament import tournament
from tests.support.waiting import wait_for

pytestmark = pytest.mark.services

PROGRAM = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")


class PgBouncer(LocalServer):
    def __init__(self, postgres):
        super().__init__(postgres.folder)
        self.run_as = postgres.run_as  # It too refuses to run as root.
        self.url = f"postgres://club:{self.password}@127.0.0.1:{self.port}/cards"
        (self.folder / "users").write_text(f'"club" "{self.password}"\n')
        (self.folder / "pgbouncer.ini").write_text(
            "\n".join(
                [
                    "[databases]",
                    f"cards = host=127.0.0.1 port={postgres.port}",
                    "[pgbouncer]",
                    "listen_addr = 127.0.0.1",
                    f"listen_port = {self.port}",
                    "unix_socket_dir =",
                    "auth_type = scram-sha-256",
                    "auth_file = users",
                    "pool_mode = transaction",
                    "default_pool_size = 3",
                    # Whatever leans on a session then fails every time, not now and then.
                    "server_reset_query_always = 1",
                ]
            )
        )
        self.command = [PROGRAM, "pgbouncer.ini"]

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


@pytest.fixture
def pgbouncer(postgres):
    if not PROGRAM:
        pytest.skip("pgbouncer is missing. Install it: apt install pgbouncer")
    server = PgBouncer(postgres)
    with psycopg.connect(postgres.url, autocommit=True) as admin:
        admin.execute(f"CREATE ROLE club LOGIN PASSWORD '{server.password}'")
        admin.execute("CREATE DATABASE cards OWNER club")
        admin.execute("ALTER DATABASE cards SET timezone = 'Asia/Tokyo'")
    with server:
        yield server


def test_an_event_is_played_exported_and_audited_through_pgbouncer(
    tmp_path, postgres, pgbouncer, redis
):
    port = free_port()
    with tournament(tmp_path, DATABASE_URL=pgbouncer.url, REDIS_URL=redis.url) as game:
        people = game.prepare(players=6, hands=3, seconds=60)
        game.hurry.set()
        game.processes.start("web", "web", "--processes=1", PORT=str(port))
        for part in ("worker", "beat"):
            game.processes.start(part, part)
        game.bring(people, [port])
        wait_for(game.has_finished, "the event to finish")
        assert all(player.acknowledged for player in game.players)
        with httpx.Client(cookies={"sessionid": people[0][1]}, trust_env=False, timeout=60) as web:
            statement = web.get(f"http://127.0.0.1:{port}/wallet/statement.csv")
        assert "Friday Night" in statement.text
        assert game.processes.run("audit") == 0
        assert game.processes.ended() == []

    with psycopg.connect(pgbouncer.url, port=postgres.port) as fresh:
        shown = [fresh.execute(f"SHOW {name}").fetchone() for name in ("enable_seqscan", "jit")]
    assert shown == [("off",), ("off",)]
