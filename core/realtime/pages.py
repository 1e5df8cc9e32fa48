"""Saying that live pages have changed. `core.serving` does the rest."""

from collections.abc import Iterable

from core.realtime import topics

TOPIC = "pages"
LOBBY = "lobby"


def refresh_pages(*names: str, public: bool = True, personal: bool = True) -> None:
    """Once this transaction commits, update open pages whose `data-live` is one of these.

    `public` is for their shared parts, and `personal` for what they tell each player.
    """
    topics.send_on_commit(lambda: announce(names, public=public, personal=personal))


async def announce(names: Iterable[str], *, public: bool = True, personal: bool = True) -> None:
    await topics.publish(TOPIC, pages=list(names), public=public, personal=personal)
