"""Stacks and wagers are whole numbers of half chips, so 3:2 and surrender stay exact."""

from decimal import Decimal
from typing import TypeAlias

Halves: TypeAlias = int


def halves(whole_chips: int) -> Halves:
    return whole_chips * 2


def as_decimal(amount: Halves) -> Decimal:
    return Decimal(amount) / 2


def as_number(amount: Halves) -> float:
    """The amount in chips, for JSON only: 500 or 507.5."""
    return amount / 2 if amount % 2 else amount // 2


def as_text(amount: Halves) -> str:
    return f"{as_number(amount):,}"
