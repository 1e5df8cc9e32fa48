from django import template

from accounts.models import User
from wallet import cashier, ledger, statements
from wallet.money import format_money, is_play_money

register = template.Library()


@register.filter
def money(minor: int | str | None) -> str:
    """Minor units as an amount; nothing for a missing value."""
    return "" if minor is None or minor == "" else format_money(int(minor))


@register.filter
def wallet_balance(user: User) -> int:
    return ledger.wallet_balance(user)


@register.simple_tag
def play_money() -> bool:
    return is_play_money()


register.filter("details", statements.details)
register.filter("details_for_staff", cashier.details)


@register.filter
def unsigned(minor: int) -> int:
    return abs(minor)
