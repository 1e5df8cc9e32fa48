"""Checks that every way of moving real money shares."""

from datetime import datetime

from django.utils import timezone
from django.utils.dateformat import format as format_date

from accounts.models import User
from core.errors import AlreadyDoneError, NotAllowedError
from wallet.money import is_play_money

CASHIER = "wallet.act_as_cashier"
DO_NOT_PAY, DO_NOT_TAKE = "Do not pay it again.", "Do not take the money again."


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


def already_done(deed: str, by: User | None, at: datetime, advice: str) -> AlreadyDoneError:
    """For whoever repeats a cash action: who did it, when, and what not to do (C3)."""
    when = format_date(timezone.localtime(at), "j M \\a\\t H:i:s T")
    return AlreadyDoneError(
        f"Already {deed}{f' by {by}' if by else ''} on {when}. {advice}".strip()
    )
