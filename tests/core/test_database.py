import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections

from core.database import Threads, scalar


@pytest.mark.django_db(transaction=True)
def test_stopped_threads_give_back_their_connections():
    def query():
        assert scalar("SELECT 1") == 1
        return connections["default"]

    async def scene():
        threads = Threads(1, "test")
        used = await threads.run(query)
        assert used.connection is not None
        threads.stop()
        assert used.connection is None

    with ThreadPoolExecutor() as loop_thread:
        loop_thread.submit(asyncio.run, scene()).result()
