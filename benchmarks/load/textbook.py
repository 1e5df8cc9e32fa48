"""Live tables as a Channels tutorial would build them, on the same rules and messages.

Daphne, a row lock, the whole state saved with each move, RedisChannelLayer, and a Celery countdown
for each clock.
"""

import base64
import json
import pickle
from typing import Any

import django

django.setup()

from asgiref.sync import async_to_sync
from celery import shared_task
from channels.auth import AuthMiddlewareStack
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from django.db import transaction

from blackjack import engine
from blackjack.commands import Action, Move, StartHand, parse_move
from core import clock
from tables import loading
from tables.live import messages, steps
from tables.live.orders import write_order
from tables.live.state import Live
from tables.models import Table


def _state(table: Table) -> Live:
    if table.snapshot:
        live: Live = pickle.loads(base64.b64decode(table.snapshot))
        return live
    opening = loading.opening(table, loading.seats_of(table))
    return steps.advance(opening._replace(seq=table.seq), StartHand(), clock.milliseconds()).live


def _play(code: str, seq: int, move: Move) -> list[dict[str, Any]]:
    with transaction.atomic():
        table = Table.objects.select_for_update().get(code=code)
        live, now = _state(table), clock.milliseconds()
        if live.seq != seq:
            return []
        run = [steps.advance(live, move, now)]
        if engine.decision(run[0].live.table) is None:
            run.append(steps.advance(run[0].live, StartHand(), now))
        for step in run:
            live = step.live
            table.moves.create(
                seq=live.seq, at=now, order=write_order(step.order), events=step.events
            )
        table.seq, table.snapshot = live.seq, base64.b64encode(pickle.dumps(live)).decode()
        table.save(update_fields=["seq", "snapshot"])
    if turn := engine.decision(live.table):
        time_out.apply_async((code, live.seq, turn.seat), countdown=turn.seconds)
    updates = [messages.Update(step, now) for step in run]
    seats = sorted(live.setup.humans)
    return [{"type": "update", "texts": [one.text_for(seat) for seat in seats]} for one in updates]


def _layer() -> Any:
    return get_channel_layer()


@shared_task
def time_out(code: str, seq: int, seat: int) -> None:
    for message in _play(code, seq, Move(seat, Action.TIMEOUT)):
        async_to_sync(_layer().group_send)(code, message)


class TextbookSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        self.code = self.scope["path"].split("/")[3]
        await _layer().group_add(self.code, self.channel_name)
        await self.accept()
        await self.send(await database_sync_to_async(self._sit_down)())

    def _sit_down(self) -> str:
        table = Table.objects.get(code=self.code)
        user: Any = self.scope["user"]
        self.seat = table.seats.get(user=user.pk).number or 0
        return messages.snapshot(_state(table), [], self.seat, clock.milliseconds())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        request = json.loads(text_data or "")
        move = parse_move(self.seat, request["move"])
        for message in await database_sync_to_async(_play)(self.code, request["seq"], move):
            await _layer().group_send(self.code, message)

    async def update(self, message: dict[str, Any]) -> None:
        await self.send(message["texts"][self.seat - 1])


application = AuthMiddlewareStack(TextbookSocket.as_asgi())
