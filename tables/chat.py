"""Table talk. Anybody may read it; only those with a seat may write (X6)."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from accounts.eligibility import check_good_standing
from accounts.models import User
from core import clock, rows, throttle
from core.errors import NotAllowedError
from core.prepared import prepared
from tables import control
from tables.models import ChatLine, Table

LINES_PER_WINDOW = 5
WINDOW_SECONDS = 15
LINES_SHOWN = 50
OPEN_AFTER_END_SECONDS = 600

# Overrides and isolates could reorder the text around a line, its author's name included.
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")


class TooFastError(NotAllowedError):
    pass


@transaction.atomic
def say(table: Table, user_id: int | None, text: str) -> dict[str, Any]:
    """Store a line and send it to all who watch the table."""
    if user_id is None or not table.seats.filter(user_id=user_id).exists():
        raise NotAllowedError("Only the players at this table can write to it.")
    if not table.chat:
        raise NotAllowedError("The director has switched chat off.")
    if (closing := closes_at(table)) and closing < clock.now():
        raise NotAllowedError("This table has ended, and its chat is closed.")
    check_good_standing(User.objects.get(pk=user_id))
    text = _clean(text)
    if not throttle.allow(f"chat:{user_id}", times=LINES_PER_WINDOW, seconds=WINDOW_SECONDS):
        raise TooFastError(
            f"You can send {LINES_PER_WINDOW} messages in {WINDOW_SECONDS} seconds. Wait a moment."
        )
    message = _as_message(ChatLine.objects.create(table=table, user_id=user_id, text=text))
    control.relay(table.pk, message)
    return message


def closes_at(table: Table) -> datetime | None:
    return table.finished_at and table.finished_at + timedelta(seconds=OPEN_AFTER_END_SECONDS)


def logs(table_ids: Sequence[int]) -> list[dict[str, Any] | Table.DoesNotExist]:
    """Each table's latest lines, whether its chat is on, and when it closes."""
    tables = rows.by_key(Table, list(set(table_ids)))
    source = f"tables_chatline WHERE table_id IN ({rows.marks(tables)}) GROUP BY table_id"
    spoken_at = {pk for (pk,) in rows.select(["table_id"], source, *tables)}
    found = {pk: _log(one, _latest(pk) if pk in spoken_at else []) for pk, one in tables.items()}
    return [found.get(pk) or Table.DoesNotExist() for pk in table_ids]


@prepared
def _latest(table_id: int) -> QuerySet[ChatLine]:
    lines = ChatLine.objects.filter(table=table_id).select_related("user")
    return lines.order_by("-pk")[:LINES_SHOWN]


def _log(table: Table, latest: list[ChatLine]) -> dict[str, Any]:
    closing = closes_at(table)
    log = {"on": table.chat, "lines": [_as_message(line) for line in reversed(latest)]}
    return log | ({"closes_at": clock.milliseconds(closing)} if closing else {})


def personal_data(user: User) -> list[dict[str, Any]]:
    lines = user.chat_lines.select_related("table").order_by("pk")
    return [
        {"table": line.table.title, "at": line.at.isoformat(), "text": line.text} for line in lines
    ]


def forget(user: User, **signal: Any) -> None:
    user.chat_lines.all().delete()


def _as_message(line: ChatLine) -> dict[str, Any]:
    return {"type": "chat", "id": line.pk, "name": line.user.name, "text": line.text}


def _clean(text: str) -> str:
    text = " ".join(_DIRECTION_CONTROLS.sub("", text).split())
    if not text:
        raise NotAllowedError("Type a message first.")
    if len(text) > ChatLine.MAX_LENGTH:
        raise NotAllowedError(
            f"A message has at most {ChatLine.MAX_LENGTH} characters; this one has {len(text)}."
        )
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise NotAllowedError("A message cannot hold control characters.")
    return text
