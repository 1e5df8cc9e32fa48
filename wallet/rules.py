"""Checks that every way of moving real money shares."""

from accounts.models import User
from core.errors import NotAllowedError
from wallet.money import is_play_money

CASHIER = "wallet.act_as_cashier"


def check_real_money(amount: int) -> None:
    if is_play_money():
        raise NotAllowedError("This site uses play money, which cannot be bought or cashed out.")
    if amount <= 0:
        raise NotAllowedError("The amount must be more than zero.")


def check_cashier(staff: User, owner_pk: int | None) -> None:
    if not staff.has_perm(CASHIER):
        raise NotAllowedError("Only a cashier can do this.")
    if staff.pk == owner_pk:
        raise NotAllowedError("Another cashier must handle your own wallet.")
