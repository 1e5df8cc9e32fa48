"""The site's puzzles: those that it ships with, and those from its own public tables."""

import json
from contextlib import suppress
from datetime import date
from hashlib import sha256

from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils import timezone

from core import clock
from study.models import Puzzle
from study.positions.advice import Advice
from study.positions.position import Position, from_json
from study.puzzles import SHIPPED


def key_of(position: Position) -> str:
    return sha256(json.dumps(position.as_json(), sort_keys=True).encode()).hexdigest()[:12]


def new_puzzle(position: Position, advice: Advice, table_id: int | None = None) -> Puzzle:
    return Puzzle(
        key=key_of(position), position=position.as_json(), advice=advice, table_id=table_id
    )


def advice_for(position: Position) -> Advice | None:
    return Puzzle.objects.filter(key=key_of(position)).values_list("advice", flat=True).first()


def unpack() -> None:
    """Store the shipped puzzles that are not stored yet."""
    lines = map(json.loads, SHIPPED.read_text(encoding="utf-8").splitlines())
    shipped = [new_puzzle(from_json(one["position"]), one["advice"]) for one in lines]
    Puzzle.objects.bulk_create(shipped, ignore_conflicts=True)


def by_key(key: str) -> Puzzle | None:
    if not Puzzle.objects.filter(table=None).exists():
        unpack()
    return Puzzle.objects.filter(key=key).first()


def today() -> date:
    """At the venue."""
    return timezone.localdate(clock.now(), timezone.get_default_timezone())


def daily() -> Puzzle:
    """The first visitor of a day picks it for everybody."""
    day = today()
    if puzzle := Puzzle.objects.filter(day=day).first():
        return puzzle
    unpack()
    # One that has not had its day, from this site if there is one; or else the longest ago.
    order = (F("day").asc(nulls_first=True), F("table_id").desc(nulls_last=True), "pk")
    with suppress(IntegrityError), transaction.atomic():  # Somebody else has just picked.
        Puzzle.objects.filter(pk=Puzzle.objects.order_by(*order)[0].pk).update(day=day)
    return Puzzle.objects.get(day=day)


def after(puzzle: Puzzle) -> Puzzle:
    """Keys are as good as shuffled, and going by them reaches every puzzle once."""
    in_turn = Puzzle.objects.order_by("key").only("key")
    return in_turn.filter(key__gt=puzzle.key).first() or in_turn[0]
