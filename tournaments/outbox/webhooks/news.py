"""What webhooks are told. Each field is listed, so nothing private can slip in.

It is stored in the transaction that causes it. A player is stored by key and named as the letter
is sent, so that closing an account leaves no name here.
"""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import uuid4

import orjson
from django.conf import settings
from django.db.models import Q

from accounts.models import User
from core import bulk, clock
from tournaments.models import Entry, Event, Item, Letter, Webhook
from wallet.money import currency_code

Data = dict[str, Any]

TOPICS = ("entries", "seatings", "results", "payouts")
# Each type of news, and the topics that bring it.
TYPES = {
    "entry.created": ("entries",),
    "entry.cancelled": ("entries",),
    "table.seated": ("seatings",),
    "table.reseated": ("seatings",),
    "table.removed": ("seatings", "results"),
    "result.posted": ("results",),
    "result.corrected": ("results",),
    "result.voided": ("results",),
    "player.disqualified": ("results",),
    "event.finished": ("results",),
    "event.reopened": ("results",),
    "event.cancelled": TOPICS,
    "prize.paid": ("payouts",),
    "prize.reversed": ("payouts",),
}
PING = "ping"
MOST_STANDINGS = 100


def tell(event: Event, kind: str, news: Iterable[Data]) -> None:
    """A letter for each piece of `news`, which is read only if some webhook wants it."""
    if not event.has_webhooks:
        return
    wanted = Q.create([(topic, True) for topic in TYPES[kind]], Q.OR)
    if not (webhooks := bulk.keys(Webhook.objects.filter(wanted, is_on=True))):
        return
    about = {
        "slug": event.slug,
        "name": event.name,
        "url": settings.CUTCARD_SITE_URL + event.get_absolute_url(),
        "private": event.private,
    }
    texts = [orjson.dumps({"event": about, **data}).decode() for data in news]
    rows = [(_new_key(), webhook, text) for text in texts for webhook in webhooks]
    for some in bulk.batches(rows):
        bulk.append(Letter(kind=kind, stored_at=clock.now()), ["key", "webhook_id", "news"], some)


def ping(webhook: Webhook) -> Letter:
    """It is never due, so it is sent only by whoever asks for it."""
    return webhook.letters.create(
        key=_new_key(), kind=PING, news="{}", stored_at=clock.now(), due_at=None, attempts=1
    )


def _new_key() -> str:
    return f"msg_{uuid4().hex}"


def body(letter: Letter) -> Data:
    data = orjson.loads(letter.news)
    parts = (data, *data.get("seats", ()), *data.get("standings", ()))
    named = [one for one in parts if "player" in one]
    users = User.objects.only("name", "kind").in_bulk([one["player"] for one in named])
    for one in named:
        user = users.get(one["player"])  # A duplicate may have been merged away.
        name, is_bot = (user.name, user.is_bot) if user else (None, False)
        one["player"] = {"id": one["player"], "name": name, "bot": is_bot}
    return {"id": letter.key, "type": letter.kind, "timestamp": letter.stored_at, "data": data}


def entered(event: Event, entries: Sequence[Entry], attempt: int = 1) -> None:
    tell(event, "entry.created", ({"player": one.user_id, "attempt": attempt} for one in entries))


def left(event: Event, entry: Entry, attempt: int = 1) -> None:
    tell(event, "entry.cancelled", [{"player": entry.user_id, "attempt": attempt}])


def disqualified(event: Event, entry: Entry) -> None:
    tell(event, "player.disqualified", [{"player": entry.user_id}])


def prizes_paid(event: Event, entry_ids: Sequence[int]) -> None:
    def each() -> Iterable[Data]:
        paid = event.entries.filter(pk__in=entry_ids).order_by("place", "position")
        for user, place, amount in bulk.fetch(paid, "user", "place", "prize"):
            yield {"player": user, "place": place, "amount": amount, "currency": currency_code()}

    tell(event, "prize.paid", each())


def prize_reversed(event: Event, entry: Entry) -> None:
    data = {"player": entry.user_id, "amount": entry.prize, "currency": currency_code()}
    tell(event, "prize.reversed", [data])


def finished(event: Event) -> None:
    """Also after each later ruling or correction, with the places as they are then."""

    def once() -> Iterable[Data]:
        entered = event.entries.filter(status=Entry.Status.ENTERED)
        best = entered.exclude(place=None).order_by("place", "position")[:MOST_STANDINGS]
        rows = bulk.fetch(best, "pk", "user", "place", "prize")
        items = Item.objects.filter(entry__in=[row[0] for row in rows], owed_back=False)
        won = bulk.fetch(items, "entry", "description")
        standings = [
            {
                "player": user,
                "place": place,
                "prize": prize,
                "items": [description for entry, description in won if entry == pk],
            }
            for pk, user, place, prize in rows
        ]
        yield {"entrants": entered.count(), "currency": currency_code(), "standings": standings}

    tell(event, "event.finished", once())
