from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from payments import PaymentStatus

from accounts.pages import staff_form
from wallet.admin import BookAdmin, link
from wallet.online import deposits
from wallet.online.models import Deposit


@admin.register(Deposit)
class DepositAdmin(BookAdmin[Deposit]):
    list_display = ["__str__", "created", "variant", "status", "in_the_ledger"]
    list_filter = ["status", "variant"]
    list_select_related = ["user"]
    search_fields = ["user__name", "user__email", "=transaction_id"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return bool(settings.PAYMENT_VARIANTS) and self.has_view_permission(request)

    @admin.display
    def in_the_ledger(self, deposit: Deposit) -> str:
        credit = deposits.credit_of(deposit)
        if credit is None:
            return "Not credited"
        if hasattr(credit, "reversal"):
            return "Credited, then reversed"
        if deposit.status == PaymentStatus.REFUNDED:
            return "Refunded after it was spent: the player owes it"
        return "Credited"

    def detail(self, request: HttpRequest, row: Deposit) -> HttpResponse:
        credit = deposits.credit_of(row)
        facts = {
            "Started": row.created,
            "Processor": row.variant,
            "Processor’s number": row.transaction_id,
            "Status": row.get_status_display(),
            "Message": row.message,
            "In the ledger": self.in_the_ledger(row),
            "Transaction": credit and link(credit),
        }
        return staff_form(request, self, f"Deposit of {row}", facts=facts)
