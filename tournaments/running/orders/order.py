"""What every order is made of.

An order is a function from a `Target` to an `Order`. It raises NotAllowedError if it cannot be
given now, and its work is inside what it returns, so the work cannot be had without the checks.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from django import forms

from accounts.models import User
from bracket.models import Match, Session
from core.errors import NotAllowedError
from tournaments.models import Entry, Event
from tournaments.running import previews


class Target(NamedTuple):
    event: Event
    by: User
    match: Match | None = None
    entry: Entry | None = None
    session: Session | None = None


Answers = dict[str, Any]


class Order(NamedTuple):
    """Made afresh under the event's lock before it is carried out."""

    title: str
    logged_as: str
    effect: list[str]
    carry_out: Callable[[Answers], str | None]  # may say what it did, for the log: with no names
    drastic: bool = True  # asks for a reason
    fields: dict[str, forms.Field] | None = None  # what else it asks for
    check: Callable[[Answers], object] | None = None  # of the answers together. It raises
    # By the name of its button: works out some answers from the others, to be seen and confirmed.
    fills: dict[str, Callable[[Answers], Answers]] | None = None
    outcome: str = ""  # what `carry_out` said, once it has been given

    @property
    def fingerprint(self) -> str:
        return previews.fingerprint([self.title, *self.effect])


def entered(target: Target) -> Entry:
    if target.entry is None or target.entry.status != Entry.Status.ENTERED:
        raise NotAllowedError("That player is not entered.")
    return target.entry


def require(condition: object, reason: str) -> None:
    if not condition:
        raise NotAllowedError(reason)
