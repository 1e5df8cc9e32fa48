"""Money that comes from nowhere, on a site that plays for nothing."""

from datetime import timedelta

from django.db.transaction import atomic

from accounts.eligibility import check_good_standing
from accounts.models import User
from core import clock
from core.errors import NotAllowedError
from wallet import ledger
from wallet.ledger import Kind
from wallet.models import Transaction
from wallet.money import format_money, is_play_money

STARTING_BALANCE = 1_000_00
BROKE_BELOW = 100_00
TOP_UP_EVERY = timedelta(hours=1)


def grant(user: User, amount: int, key: str, memo: str = "Play money") -> Transaction | None:
    if not is_play_money():
        raise NotAllowedError("This site uses real money, which cannot be granted.")
    if amount < 0:
        raise ValueError("A grant cannot be negative.")
    legs = [(ledger.outside_account(), -amount), (ledger.player_account(user), amount)]
    return ledger.post(key, Kind.GRANT, memo, legs)


def ensure_starting_balance(*users: User) -> None:
    owners = {f"starting-balance:{user.pk}": user for user in users}
    for key in ledger.unused(list(owners)) if is_play_money() else ():
        grant(owners[key], STARTING_BALANCE, key, "Starting balance")


@atomic
def top_up(user: User) -> None:
    """Bring a wallet that is nearly empty back to the starting balance."""
    check_good_standing(user)
    wallet = ledger.player_account(user)
    ledger.lock([wallet])
    balance = ledger.balance(wallet)
    if balance >= BROKE_BELOW:
        raise NotAllowedError(f"You can top up once you have under {format_money(BROKE_BELOW)}.")
    # Without a pause, money parked in entries could be topped up and refunded without end.
    earlier = wallet.lines.filter(transaction__key__startswith="top-up:")
    if earlier.filter(transaction__created_at__gt=clock.now() - TOP_UP_EVERY).exists():
        raise NotAllowedError("You can top up once an hour.")
    grant(user, STARTING_BALANCE - balance, f"top-up:{user.pk}:{earlier.count()}", "Top-up")
