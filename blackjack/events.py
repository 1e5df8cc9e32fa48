"""What happened at a table, secrets included. Only `blackjack.views` may show it to anyone."""

from typing import Any, NamedTuple


class Event(NamedTuple):
    kind: str
    seat: int | None
    facts: dict[str, Any]  # JSON values, with amounts in chips


class Log(list[Event]):
    """The events of one command, collected as it is applied."""

    def note(self, kind: str, seat: int | None = None, **facts: Any) -> None:
        self.append(Event(kind, seat, facts))
