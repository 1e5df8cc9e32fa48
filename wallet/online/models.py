from typing import Any

from django.db import models
from django.db.transaction import atomic
from django.urls import reverse
from payments import PurchasedItem
from payments.core import get_base_url
from payments.models import BasePayment

from accounts.models import User
from wallet.fields import MoneyField
from wallet.money import format_money


class Deposit(BasePayment):  # type: ignore[misc]
    user = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name="player")
    amount = MoneyField()
    # Not `token`: that one opens the callback, and must not be a value that the browser chose.
    form_token = models.UUIDField(unique=True, editable=False)

    class Meta:
        verbose_name = "online deposit"
        default_permissions = ["view"]
        indexes = [models.Index(fields=["token"], name="deposits_token")]

    def __str__(self) -> str:
        return f"{format_money(self.amount)} from {self.user}"

    def save(self, **options: Any) -> None:
        # Providers save from many places. The status and the ledger must change together.
        with atomic():
            super().save(**options)

    def get_success_url(self) -> str:
        return f"{get_base_url()}{reverse('deposits:outcome', args=[self.pk])}"

    def get_failure_url(self) -> str:
        return self.get_success_url()

    def get_purchased_items(self) -> list[PurchasedItem]:
        return [PurchasedItem(self.description, 1, self.total, self.currency, "deposit")]
