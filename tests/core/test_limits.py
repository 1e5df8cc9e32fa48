import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from config.local_services import free_port
from core import throttle
from core.cache import SharedCache
from core.realtime import sockets
from core.realtime.admission import network_of


def test_a_bucket_gives_its_burst_and_then_its_rate(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(throttle, "time", type("Time", (), {"monotonic": lambda: now[0]}))
    bucket = throttle.Bucket(3, per_second=2)
    assert [bucket.take() for _ in range(4)] == [2, 1, 0, -1]
    now[0] = 1
    assert bucket.take() == 0
    now[0] = 100
    assert bucket.take() == 2


@pytest.mark.parametrize(
    ("host", "network"),
    [
        ("192.0.2.1", "192.0.2.1"),
        ("::ffff:192.0.2.1", "192.0.2.1"),
        ("2001:db8::1:2", "2001:db8::/64"),
        ("", ""),
    ],
)
def test_an_ipv6_subscriber_counts_as_one_address(host, network):
    assert network_of(host) == network


@pytest.mark.parametrize(("width", "kept"), [(1, 200), (2**18, 4)])
def test_a_client_that_stops_reading_is_dropped_and_not_buffered(width, kept):
    async def scene():
        sent, reading, socket = [], asyncio.Event(), sockets.Socket()

        async def send(message):
            await reading.wait()
            sent.append(message)

        socket.base_send = send
        most = 0
        for number in range(10 * kept):
            socket.push(str(number).ljust(width))
            await asyncio.sleep(0)
            most = max(most, len(socket._unsent))
        assert most == kept
        reading.set()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
        return sent

    with ThreadPoolExecutor() as threads:
        first, last = threads.submit(asyncio.run, scene()).result()
    assert (first["text"].strip(), last["code"]) == ("0", sockets.TOO_SLOW)


def test_limits_still_count_while_redis_is_away():
    cache = SharedCache(f"redis://127.0.0.1:{free_port()}/0", {"OPTIONS": {}})
    assert cache.add("tries", 1)
    assert not cache.add("tries", 1)
    assert (cache.incr("tries"), cache.get("tries")) == (2, 2)
