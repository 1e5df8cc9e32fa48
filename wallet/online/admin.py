from functools import partial

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from payments import PaymentStatus

from accounts.forms import ReasonForm
from accounts.pages import posted, signed_in, staff_form, submit
from wallet.admin import BookAdmin, is_cashier, link
from wallet.online import deposits
from wallet.online.models import Deposit

REFUND_NOTE = (
    "Refunded in full or charged back at the processor? Most do not tell Cutcard. Give a reason, "
    "which the player sees, to take it out of their wallet. This sends no money."
)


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
        form = ReasonForm(posted(request))
        if submit(form, partial(deposits.record_refund, row, by=signed_in(request))):
            self.message_user(request, f"The refund is recorded. {self.in_the_ledger(row)}.")
            return redirect(request.path)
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
        offer = is_cashier(request) and row.status == PaymentStatus.CONFIRMED
        return staff_form(
            request,
            self,
            f"Deposit of {row}",
            facts=facts,
            note=REFUND_NOTE if offer else "",
            form=form if offer or form.is_bound else None,
            button="Record the refund",
        )
