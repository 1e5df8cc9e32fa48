"""The ways to pay, and where each takes its money from (E13)."""

from typing import NamedTuple

from accounts.models import User
from tournaments.events.structure import Price
from tournaments.models import Attempt, Event
from wallet.ledger import AccountName, Kind
from wallet.models import Account
from wallet.money import format_money

Tender = Attempt.Tender
AT_THE_DESK = (Tender.CASH, Tender.CARD)
GIVEN = (Tender.COMP, Tender.FREE)
OWN_MONEY = (Tender.WALLET, *AT_THE_DESK)  # These count towards a spending limit.
ENTRY_KINDS = (Kind.ENTRY, Kind.COMP, Kind.SEAT_USED)


class Way(NamedTuple):
    words: str  # as in "Entry to Friday night, by card"
    source: Account.Kind | None = None  # Its money passes through the player's wallet.
    kind: Kind = Kind.ENTRY


WAYS: dict[str, Way] = {
    Tender.WALLET: Way(""),
    Tender.CASH: Way("in cash", Account.Kind.OUTSIDE),
    Tender.CARD: Way("by card", Account.Kind.CARD),
    Tender.COMP: Way("complimentary", Account.Kind.HOUSE, Kind.COMP),
    Tender.FREE: Way("free"),
    Tender.SEAT: Way("on a won seat", Account.Kind.SEATS, Kind.SEAT_USED),
    Tender.UNPAID: Way("to pay at the door"),
}


def chosen(tender: str, cashier: User | None) -> str:
    """With none named, a desk takes cash and a player pays from their wallet."""
    return str(tender or (Tender.CASH if cashier else Tender.WALLET))


def price_with(tender: str, price: Price) -> Price:
    """What an attempt records as its price."""
    if tender in GIVEN:
        return Price(price.buy_in if tender == Tender.COMP else 0, 0)
    return price


def paid_with(tender: str, price: Price) -> Price:
    """What reaches the pool, and whoever gets the fee."""
    return Price(0, 0) if tender == Tender.UNPAID else price_with(tender, price)


def source(event: Event, tender: str) -> AccountName | None:
    if (kind := WAYS[tender].source) is None:
        return None
    return kind.value, None, event.reference if kind == Account.Kind.SEATS else ""


def memo(what: str, tender: str) -> str:
    return ", ".join(filter(None, [what, WAYS[tender].words]))


def for_the_log(tender: str, price: int) -> str:
    if tender in AT_THE_DESK:
        return f"Took {format_money(price)} {WAYS[tender].words}."
    return f"{Tender(tender).label}."
