"""Whether the database can still grow. A full disk goes on taking reads, and changes in place."""

from concurrent.futures import Future, ThreadPoolExecutor, wait

from django.contrib.sessions.models import Session
from django.db import Error, connection, transaction

from core import clock
from core.database import cannot_store

PROBE_BYTES = 64 * 1024  # More than a move takes.
PROBE_SECONDS = 5  # Anybody may ask for /healthz, so it writes no more often than this.
_KEY = "storage probe"  # No session's key has a space.


def _take_room_and_give_it_back() -> None:
    if connection.vendor == "postgresql":
        # A new file, since each table reuses the room that its own rows have left.
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(
                "CREATE TEMPORARY TABLE storage_probe ON COMMIT DROP AS "
                f"SELECT repeat('x', 1024) FROM generate_series(1, {PROBE_BYTES // 1024})"
            )
    else:
        Session(_KEY, session_data="x" * PROBE_BYTES, expire_date=clock.now()).save()
        Session.objects.filter(pk=_KEY).delete()


class StorageProbe:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="storage-probe")
        self._latest: Future[None] | None = None
        self._began_at = 0
        self._full = False

    def is_full(self, patience: float) -> bool:
        """The last finding stands while a probe waits for its turn to write."""
        now = clock.milliseconds()
        is_stale = abs(now - self._began_at) >= PROBE_SECONDS * 1000
        if self._latest is None or (self._latest.done() and is_stale):
            self._latest, self._began_at = self._thread.submit(self._probe), now
        wait([self._latest], patience)
        return self._full

    def _probe(self) -> None:
        try:
            _take_room_and_give_it_back()
        except Error as error:
            self._full = cannot_store(error)
        else:
            self._full = False
        finally:
            connection.close()
