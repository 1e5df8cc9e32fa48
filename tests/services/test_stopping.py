"""Ctrl-C, and backups: each is taken in the middle of a hand, and the event then goes on."""

import re
import shutil
import signal
import socket
import subprocess

import httpx
import psycopg
import pytest

from config.local_services import MissingProgramError, find_program, free_port
from tests.services.tournament import tournament
from tests.support.waiting import wait_for

pytestmark = pytest.mark.services


@pytest.fixture(autouse=True)
def _as_in_a_terminal():
    """A shell's background job ignores Ctrl-C, and would pass that on to the servers."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def interrupt(game, name):
    process = game.processes.running[name]
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0
    del game.processes.running[name]  # Only now, so that one which hangs is still cleared away.


def play_until_backed_up(game, back_up):
    port = int(game.variables["PORT"])
    game.bring(game.prepare(players=2, hands=8, seconds=20), [port])
    game.processes.start("serve", "serve")
    game.thinking = 1.5
    wait_for(lambda: game.players[0].acknowledged, "a move")
    saved = [set(player.acknowledged) for player in game.players]
    back_up()
    interrupt(game, "serve")
    for player, moves in zip(game.players, saved, strict=True):
        player.acknowledged = moves  # Later ones need not be in the backup.


def test_a_sqlite_backup_resumes_in_a_new_data_folder(tmp_path):
    backup, restored = tmp_path / "backup.sqlite3", tmp_path / "restored"
    with tournament(tmp_path, PORT=str(free_port())) as game:
        play_until_backed_up(game, lambda: game.processes.run("backup", str(backup)))
        assert game.processes.run("backup", str(backup)) == 2  # It overwrites nothing.
        restored.mkdir()
        shutil.copy(backup, restored / "cutcard.sqlite3")
        game.variables["CUTCARD_DATA_DIR"] = str(restored)
        game.processes.start("serve", "serve")
        game.finish_unharmed()


def test_a_postgresql_backup_resumes_in_a_new_database(tmp_path, postgres):
    def run(program, *arguments):
        subprocess.run([find_program(program, "postgresql"), *arguments], check=True)

    backup, restored = tmp_path / "backup.dump", postgres.url.removesuffix("postgres") + "restored"
    with tournament(tmp_path, PORT=str(free_port()), DATABASE_URL=postgres.url) as game:
        play_until_backed_up(game, lambda: game.processes.run("backup", str(backup)))
        with psycopg.connect(postgres.url, autocommit=True) as connection:
            connection.execute("CREATE DATABASE restored")
        run("pg_restore", "--no-owner", "--single-transaction", f"--dbname={restored}", backup)
        game.variables["DATABASE_URL"] = restored
        game.processes.start("serve", "serve")
        game.finish_unharmed()


def start_cluster(game, folder):
    game.processes.start("cluster", "cluster", DATABASE_URL="", REDIS_URL="")
    game.processes.wait_until_healthy(int(game.variables["PORT"]))
    game.variables |= dict(re.findall(r"export (\w+)=(.*)", (folder / "cluster.env").read_text()))


def test_the_local_cluster_stops_on_ctrl_c_and_resumes_its_tables(tmp_path):
    try:
        find_program("postgres", "postgresql"), find_program("redis-server", "redis-server")
    except MissingProgramError as error:
        pytest.skip(str(error))
    port, data = free_port(), tmp_path / "data"
    with tournament(tmp_path, PORT=str(port), CUTCARD_METRICS_TOKEN="sesame") as game:
        start_cluster(game, data)
        game.bring(game.prepare(players=4, hands=4, seconds=20), [port])
        game.see_everybody_move()
        token = {"Authorization": "Bearer sesame"}
        for _ in range(4):  # Whichever process answers, it counts the sockets of both.
            page = httpx.get(f"http://127.0.0.1:{port}/metrics", headers=token, trust_env=False)
            assert 'cutcard_open_sockets{kind="table"} 4.0' in page.text
        interrupt(game, "cluster")
        services = (game.variables[name] for name in ("DATABASE_URL", "REDIS_URL"))
        for closed in (port, *(httpx.URL(url).port for url in services)):
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection(("127.0.0.1", closed))
        start_cluster(game, data)
        game.finish_unharmed()
    shutil.rmtree((data / "cluster").resolve())
