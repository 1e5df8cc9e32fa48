from django.db import models
from django.db.models import Q

from accounts.models import User
from core import clock
from wallet.fields import MoneyField
from wallet.money import format_money


class Account(models.Model):
    """Stores no balance: that is always the sum of its lines."""

    class Kind(models.TextChoices):
        PLAYER = "player", "Wallet"
        HELD = "held", "Held for withdrawal"
        # Positive if a desk owes the person cash, and negative if they owe it.
        OWED = "owed", "Cash owed"
        POOL = "pool", "Prize pool"
        HOUSE = "house", "House"
        DEALERS = "dealers", "Dealers"
        CHARITY = "charity", "Charity"
        OUTSIDE = "outside", "Outside world"
        CARD = "card", "Card terminal"  # the venue's own: outside money that is in no drawer
        SEATS = "seats", "Won seats"  # their price, held for one event until they are used

    kind = models.CharField(max_length=8, choices=Kind)
    user = models.ForeignKey(
        User, models.PROTECT, null=True, blank=True, related_name="ledger_accounts"
    )
    reference = models.CharField(max_length=64, blank=True)

    class Meta:
        default_permissions = ["view"]
        constraints = [
            models.UniqueConstraint(fields=["user", "kind"], name="wallet_one_per_user"),
            models.UniqueConstraint(
                fields=["kind", "reference"], condition=Q(user=None), name="wallet_one_per_purpose"
            ),
        ]

    def __str__(self) -> str:
        owner = self.user or self.reference
        return f"{self.get_kind_display()}: {owner}" if owner else self.get_kind_display()


# Defined before Transaction so that `dumpdata` writes rows in the order that the triggers accept.
class Line(models.Model):
    """Points at its transaction's key, because lines are written first (wallet/triggers.py)."""

    transaction = models.ForeignKey(
        "Transaction", models.PROTECT, to_field="key", related_name="lines"
    )
    account = models.ForeignKey(Account, models.PROTECT, related_name="lines", db_index=False)
    amount = models.BigIntegerField(help_text="Minor units. Positive credits the account.")

    class Meta:
        default_permissions = []
        indexes = [models.Index(fields=["account", "amount"], name="wallet_line_balance")]
        constraints = [models.CheckConstraint(condition=~Q(amount=0), name="wallet_line_not_zero")]

    def __str__(self) -> str:
        return f"{self.account} {format_money(self.amount)}"


class Transaction(models.Model):
    class Kind(models.TextChoices):
        ENTRY = "entry"
        COMP = "comp", "Complimentary entry"
        SEAT = "seat", "Won seat"
        SEAT_USED = "seat_used", "Entry on a won seat"
        ADD_ON = "add_on", "Add-on"
        GUARANTEE = "guarantee"
        ADDED = "added", "Added by the house"
        PRIZE = "prize"
        SURPLUS = "surplus", "Left after the prizes"
        REVERSAL = "reversal"
        CASH_PAYOUT = "cash_payout", "Cash payout"
        CARD_REFUND = "card_refund", "Card refund"
        CASH_TAKEN = "cash_taken", "Cash collected"
        SET_OFF = "set_off", "Set-off"
        WRITE_OFF = "write_off", "Write-off"
        TO_WALLET = "to_wallet", "Moved to the wallet"
        COUNT = "count", "Till over or short"
        GRANT = "grant", "Play money"
        DEPOSIT = "deposit"
        WITHDRAWAL = "withdrawal"
        HOLD = "hold", "Withdrawal request"
        RELEASE = "release", "Withdrawal returned"

    key = models.CharField("idempotency key", max_length=200, unique=True)
    kind = models.CharField(max_length=16, choices=Kind)
    memo = models.TextField()
    reference = models.CharField(max_length=64, blank=True, db_index=True)
    currency = models.CharField(max_length=4)
    reverses = models.OneToOneField(
        "self", models.PROTECT, null=True, blank=True, related_name="reversal"
    )
    by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField("time", default=clock.now)

    class Meta:
        default_permissions = ["view"]
        permissions = [("act_as_cashier", "Can act as cashier")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"


class Note(models.Model):
    """What staff typed about a transaction. Unlike a memo, it goes when the account closes."""

    transaction = models.OneToOneField(Transaction, models.PROTECT, related_name="note")
    text = models.CharField(max_length=200)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return self.text


class SpendingLimit(models.Model):
    """A player's own limit. A looser one waits in the `next_` fields until `next_at`."""

    class Period(models.IntegerChoices):
        DAY = 1, "24 hours"
        WEEK = 7, "7 days"
        MONTH = 30, "30 days"

    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    amount = MoneyField()
    days = models.PositiveSmallIntegerField(choices=Period)
    next_amount = MoneyField(null=True, blank=True, help_text="Empty if the limit is to end.")
    next_days = models.PositiveSmallIntegerField(choices=Period, default=Period.WEEK)
    next_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"{format_money(self.amount)} in any {self.get_days_display()}"


class Withdrawal(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        PAID = "paid"
        REFUSED = "refused"
        CANCELLED = "cancelled"

    token = models.UUIDField(unique=True, editable=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name="player")
    amount = MoneyField()
    instructions = models.CharField("how to pay", max_length=200, blank=True)
    status = models.CharField(max_length=9, choices=Status, default=Status.OPEN, db_index=True)
    created_at = models.DateTimeField("requested", default=clock.now)
    decided_at = models.DateTimeField("decided", null=True, blank=True)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    note = models.CharField(max_length=200, blank=True)

    class Meta:
        verbose_name = "withdrawal request"
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"{format_money(self.amount)} for {self.user}"


class Customer(User):
    """A person as the cashier sees them, who needs no right to manage users."""

    class Meta:
        proxy = True
        verbose_name = "wallet"
        verbose_name_plural = "wallets at the cash desk"
        default_permissions = []
