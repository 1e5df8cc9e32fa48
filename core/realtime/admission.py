"""Which sockets may come into this process, and which must leave."""

import asyncio
import ipaddress
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings

from core import vital
from core.database import AWAY, Threads
from core.errors import NotAllowedError
from core.realtime import credentials, topics
from core.realtime.batches import Batches
from core.realtime.credentials import Credential
from core.realtime.loops import one_per_loop
from core.throttle import Bucket

logger = logging.getLogger(__name__)

ARRIVALS_PER_SECOND = 50  # from one address, once it has used up a burst of its whole limit
# In case word of a sign-out was lost, users are also looked up in turn, this many each second.
USERS_PER_ROUND = 200
ROUND_SECONDS = 1

Evict = Callable[[], None]


class TooManyError(NotAllowedError):
    pass


def network_of(host: str) -> str:
    """One IPv6 subscriber has a whole /64."""
    with suppress(ValueError):
        address = ipaddress.IPv6Address(host)
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return host


class Admission:
    def __init__(self) -> None:
        self._threads = Threads(1, "admission")
        self._identities = Batches(self._threads, credentials.identify)
        self._addresses: Counter[str] = Counter()
        self._arrivals: dict[str, Bucket] = {}
        self._users: dict[int, dict[Evict, Credential]] = {}
        self._suspects: set[int] = set()
        self._alarm = asyncio.Event()
        self._watch = asyncio.create_task(self._keep_watch())

    async def admit(self, scope: Mapping[str, Any], evict: Evict, stay: ExitStack) -> int | None:
        """The socket's user id. It counts against the limits until `stay` is closed."""
        address = network_of((scope.get("client") or [""])[0])
        self._count_address(address)
        stay.callback(self._release_address, address)
        token, session_key = credentials.offered(dict(scope["headers"]))
        if token is None and not session_key:
            return None
        credential = await self._identities.ask((token, session_key))
        if credential is None:
            return None
        own = self._users.setdefault(credential.user_id, {})
        if len(own) >= settings.CUTCARD_SOCKETS_PER_USER:
            raise TooManyError(f"You can have {len(own)} sockets open. Close a tab first.")
        own[evict] = credential
        stay.callback(self._release_user, credential.user_id, evict)
        return credential.user_id

    def _count_address(self, address: str) -> None:
        most = settings.CUTCARD_SOCKETS_PER_ADDRESS
        if self._addresses[address] >= most:
            raise TooManyError(f"One address can have {most} sockets open.")
        if self._arrivals.setdefault(address, Bucket(most, ARRIVALS_PER_SECOND)).take() < 0:
            self._arrivals[address].take(-1)  # Retries must not keep a whole hall locked out.
            raise TooManyError(f"One address can open {ARRIVALS_PER_SECOND} sockets a second.")
        self._addresses[address] += 1

    def _release_address(self, address: str) -> None:
        self._addresses[address] -= 1
        if not self._addresses[address]:
            del self._addresses[address]

    def _release_user(self, user_id: int, evict: Evict) -> None:
        del self._users[user_id][evict]
        if not self._users[user_id]:
            del self._users[user_id]

    def _suspect(self, message: dict[str, Any]) -> None:
        self._suspects.add(message["user"])
        self._alarm.set()

    @vital.lasting("check of sign-ins")
    async def _keep_watch(self) -> None:
        topics.hub().listen(credentials.CHANGED_TOPIC, self._suspect)
        loop = asyncio.get_running_loop()
        in_turn: list[int] = []
        next_round = loop.time()
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(next_round):
                    await self._alarm.wait()
            self._alarm.clear()
            users, self._suspects = self._suspects, set()
            if loop.time() >= next_round:
                next_round, in_turn = loop.time() + ROUND_SECONDS, in_turn or list(self._users)
                users.update(in_turn[-USERS_PER_ROUND:])
                del in_turn[-USERS_PER_ROUND:]
                self._forget_quiet_addresses()
            try:
                await self._evict_lapsed(users)
            except AWAY:
                pass  # The heartbeat reports it, and no move can be stored meanwhile.
            except Exception:
                logger.exception("Could not check who is still signed in")

    def _forget_quiet_addresses(self) -> None:
        most = settings.CUTCARD_SOCKETS_PER_ADDRESS
        self._arrivals = {
            address: bucket for address, bucket in self._arrivals.items() if bucket.take(0) < most
        }

    async def _evict_lapsed(self, users: Iterable[int]) -> None:
        sockets = [item for user in users for item in self._users.get(user, {}).items()]
        if sockets:
            lapsed = await self._threads.run(credentials.lapsed, {one for _, one in sockets})
            for evict, credential in sockets:
                if credential in lapsed:
                    evict()

    async def stop(self) -> None:
        self._watch.cancel()
        self._identities.stop()
        self._threads.stop()


admission = one_per_loop(Admission)
