from django import template

from blackjack.cards import Card
from study.positions import advice

register = template.Library()

_RANKS = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}

register.filter(advice.percent)


@register.filter
def in_points(difference: float) -> str:
    return f"{100 * difference:.1f}"


@register.filter
def of_seat(values: list[float], seat: int) -> float:
    return values[seat - 1]


@register.filter
def rank_name(card: Card | None) -> str:
    return _RANKS.get(card[0], card[0]) if card else "face-down card"
