"""A table between hands, as JSON, so that loading it need not replay the whole log."""

from enum import Enum
from functools import cache
from operator import attrgetter
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from blackjack.rules import Rules
from blackjack.shoe import ShuffledShoe, shuffled_cards
from tables.live.state import Live, Setup

# Raise it whenever the state changes its shape or meaning. Older tables then replay their logs.
VERSION = 2
_SHOE_FIELDS = ("number", "position", "dealt", "knockouts", "given")
_NESTED = (tuple, frozenset)

_field_types = cache(get_type_hints)


def dump(live: Live) -> dict[str, Any]:
    return {"version": VERSION, "live": _dump(live)}


def restore(snapshot: dict[str, Any], opening: Live) -> Live:
    """`opening` is the table as it began: it supplies what a snapshot leaves out.

    It also stands in for an older release's snapshot, so that the whole log is replayed.
    """
    if snapshot["version"] < VERSION:
        return opening
    if snapshot["version"] > VERSION:
        raise ValueError(
            f"This table was stored by a newer release (format {snapshot['version']})."
        )
    live: Live = _restore(Live, snapshot["live"], opening)
    if hand := live.table.hand:
        hand = hand._replace(rules=live.table.rules_in_force)
    return live._replace(table=live.table._replace(hand=hand))


def _dump(value: Any) -> Any:
    kind = type(value)
    if kind is Rules or kind is Setup:
        return {}
    if kind is frozenset:
        return sorted(value)
    if kind is tuple:
        return [_dump(item) if isinstance(item, _NESTED) else item for item in value]
    fields = zip(kind._fields, value, strict=True)
    if kind is ShuffledShoe:
        fields = zip(_SHOE_FIELDS, attrgetter(*_SHOE_FIELDS)(value), strict=True)
    return {name: _dump(item) if isinstance(item, _NESTED) else item for name, item in fields}


def _restore(kind: Any, data: Any, opening: Live) -> Any:
    container = get_origin(kind)
    if data is None:
        return None
    if container is UnionType:  # `X | None`, or the shoe.
        return _restore(get_args(kind)[0], data, opening)
    if container in (tuple, frozenset):
        return container(_restore(get_args(kind)[0], item, opening) for item in data)
    if kind in (Rules, Setup):
        return opening.table.rules if kind is Rules else opening.setup
    if kind is ShuffledShoe:
        return _restore_shoe(data, opening)
    if hasattr(kind, "_fields"):
        types = _field_types(kind)
        return kind(**{name: _restore(types[name], item, opening) for name, item in data.items()})
    return kind(data) if issubclass(kind, Enum) else data


def _restore_shoe(data: dict[str, Any], opening: Live) -> ShuffledShoe:
    first = opening.table.shoe
    assert isinstance(first, ShuffledShoe)
    return first._replace(
        number=data["number"],
        cards=shuffled_cards(first.key, data["number"], opening.table.rules.decks),
        position=data["position"],
        dealt=data["dealt"],
        knockouts=tuple(data["knockouts"]),
        given=tuple(data.get("given", ())),  # No table had any before snapshots did.
    )
