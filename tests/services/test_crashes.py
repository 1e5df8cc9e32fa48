"""Each outage outlasts the players' clocks, so only the site's care keeps them from running out."""

import signal

import pytest
from playwright.sync_api import expect
from redis import Redis

from config.local_services import free_port
from core.realtime.topics import GROUP
from tests.services.tournament import health, tournament
from tests.support.table_page import await_turn, take_turn
from tests.support.waiting import wait_for

pytestmark = pytest.mark.services

CLOCK_SECONDS = 8


def crash(server, how=signal.SIGKILL):
    server.process.send_signal(how)
    server.process.wait()


def listeners(redis):
    with Redis.from_url(redis.url) as client:
        return client.pubsub_numsub(f"asgi__group__{GROUP}")[0][1]


def lose_a_web_process(game, lost, spare):
    game.kill(f"web {lost}")
    game.processes.start(f"web {spare}", "web", "--processes=1", PORT=str(spare))
    game.outlast_a_clock()
    for player in game.players:
        player.port = spare if player.port == lost else player.port
    game.see_everybody_move()


def lose_postgresql(game, postgres, port):
    crash(postgres, signal.SIGQUIT)  # No checkpoint: it recovers from its log, as after a crash.
    assert health(port)["database"] == "unreachable"
    game.outlast_a_clock()
    postgres.start()
    game.see_everybody_move()
    game.processes.wait_until_healthy(port)


def lose_redis(game, redis, port):
    crash(redis)
    assert health(port)["broker"] == "unreachable"
    wait_for_moves(game)
    redis.start()
    game.processes.wait_until_healthy(port)
    wait_for(lambda: listeners(redis) == 2, "the web processes to listen again")


def wait_for_moves(game):
    def count():
        return sum(len(player.acknowledged) for player in game.players)

    before = count()
    wait_for(lambda: count() > before + 4, "play to go on")


def lose_the_workers_and_their_queue(game, redis, port):
    game.kill("worker")
    game.kill("beat")
    game.hurry.set()
    statuses = "SELECT status FROM tables_table"
    wait_for(lambda: game.query(statuses) == [("finished",)] * 2, "the first round to end")
    crash(redis)  # With it go the tasks that would have taken in the results.
    redis.start()
    assert health(port)["sweep"] == "stopped"
    for part in ("worker", "beat"):
        game.processes.start(part, part)


def test_a_tournament_outlives_every_part_of_a_cluster(tmp_path, postgres, redis):
    first, second, spare = (free_port() for _ in range(3))
    with tournament(tmp_path, DATABASE_URL=postgres.url, REDIS_URL=redis.url) as game:
        people = game.prepare(players=6, hands=20, seconds=CLOCK_SECONDS)
        for port in (first, second):
            game.processes.start(f"web {port}", "web", "--processes=1", PORT=str(port))
        for part in ("worker", "beat"):
            game.processes.start(part, part)
        game.bring(people, [first, second])
        game.see_everybody_move()
        lose_a_web_process(game, first, spare)
        lose_postgresql(game, postgres, second)
        lose_redis(game, redis, second)
        lose_the_workers_and_their_queue(game, redis, second)
        game.finish_unharmed()
        assert game.processes.ended() == []


@pytest.mark.browser
def test_a_browser_recovers_by_itself_when_the_embedded_process_is_killed(tmp_path, browser):
    port = free_port()
    with tournament(tmp_path, PORT=str(port)) as game, browser.new_context() as context:
        (user_id, session), *others = game.prepare(players=3, hands=3, seconds=12)
        game.processes.start("serve", "serve")
        game.bring(others, [port])
        wait_for(lambda: game.table_of(user_id), "a table")
        game.processes.wait_until_healthy(port)
        site, page = f"http://127.0.0.1:{port}", context.new_page()
        context.add_cookies([{"name": "sessionid", "value": session, "url": site}])
        page.goto(f"{site}/tables/{game.table_of(user_id)}/")
        wait_for(lambda: take_turn(page), "the first bet")
        await_turn(page)  # Of any kind: the dealer may have had blackjack.
        page.evaluate("window.neverReloaded = true")
        game.kill("serve")
        expect(page.locator("body")).to_have_attribute("data-connection", "lost")
        game.outlast_a_clock()
        game.processes.start("serve", "serve")
        wait_for(lambda: page.get_attribute("body", "data-connection") == "live", "the page")
        assert page.evaluate("window.neverReloaded")
        game.hurry.set()
        wait_for(lambda: not take_turn(page) and game.has_finished(), "the last hand")
        game.finish_unharmed()
