import asyncio
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

from tables.sockets import host


def test_only_a_room_that_stays_behind_reads_the_log(monkeypatch):
    late, lost = Mock(seq=4), Mock(seq=4)

    async def word_arrives(seconds):
        late.seq = 5

    monkeypatch.setattr(host, "asyncio", Mock(sleep=word_arrives))
    with ThreadPoolExecutor() as threads:
        looking = host.Host._catch_up_if_still(Mock(), {late: 5, lost: 5})
        threads.submit(asyncio.run, looking).result()
    assert (late.catch_up.call_count, lost.catch_up.call_count) == (0, 1)
