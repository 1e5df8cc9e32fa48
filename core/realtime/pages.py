"""Saying that live pages have changed. `core.serving` does the rest."""

from collections.abc import Iterable

from core.realtime import topics

TOPIC = "pages"
EVERYTHING = "every-page"
LOBBY = "lobby"


def refresh_pages(*names: str, public: bool = True, personal: bool = True) -> None:
    """Once this transaction commits, update open pages whose `data-live` is one of these.

    `public` is for their shared parts, and `personal` for what they tell each player.
    """
    topics.send_on_commit(lambda: announce(names, public=public, personal=personal))


def refresh_everything(within_seconds: float) -> None:
    """For what is on every page, and takes so long to reach every process."""
    topics.publish_on_commit(EVERYTHING, seconds=within_seconds)


async def announce(names: Iterable[str], *, public: bool = True, personal: bool = True) -> None:
    await topics.publish(TOPIC, pages=list(names), public=public, personal=personal)
