"""The ledger, which staff can only read, and the cashier's pages."""

from functools import partial
from typing import Any, TypeVar

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Model, OuterRef, Q, QuerySet, Subquery, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from accounts.models import User
from accounts.pages import posted, signed_in, staff_form, submit
from core.paging import KeysFirst
from core.searching import SearchingAdmin
from wallet import cashier, ledger, withdrawals
from wallet.forms import CashForm, DecisionForm, ReversalForm
from wallet.models import Account, Customer, Line, Transaction, Withdrawal
from wallet.money import format_money, is_play_money
from wallet.rules import CASHIER

M = TypeVar("M", bound=Model)
RECENT_LINES = 50


class BookAdmin(SearchingAdmin[M]):
    """Rows that nobody can add, edit or delete here. A row's page is its `detail`."""

    ordering = ["-pk"]
    actions = None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_view_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return is_cashier(request) or super().has_view_permission(request, obj)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        acting = request.method == "POST"
        if not self.has_view_permission(request) or (acting and not is_cashier(request)):
            raise PermissionDenied
        row = self.get_object(request, object_id)
        if row is None:
            raise Http404
        return self.detail(request, row)

    def detail(self, request: HttpRequest, row: M) -> HttpResponse:
        raise NotImplementedError


def is_cashier(request: HttpRequest) -> bool:
    return request.user.has_perm(CASHIER)


def link(transaction: Transaction) -> str:
    url = reverse("admin:wallet_transaction_change", args=[transaction.pk])
    return format_html('<a href="{}">{}</a>', url, transaction)


def shown(lines: QuerySet[Line]) -> QuerySet[Line]:
    lines = lines.select_related("transaction__note", "account__user").order_by("-pk")
    return lines.prefetch_related("transaction__lines__account__user")


def recent(lines: QuerySet[Line]) -> list[Line]:
    return KeysFirst(lines.order_by("-pk"), shown(Line.objects.all()))[:RECENT_LINES]


def total_of(lines: QuerySet[Line]) -> Subquery:
    return Subquery(lines.values("account").annotate(total=Sum("amount")).values("total"))


@admin.register(Transaction)
class TransactionAdmin(BookAdmin[Transaction]):
    list_display = ["__str__", "created_at", "amount", "player", "details"]
    list_filter = ["kind", "created_at"]
    search_fields = ["=key", "=reference", "memo", "note__text", "lines__account__user__name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Transaction]:
        rows = super().get_queryset(request).select_related("note")
        return rows.prefetch_related("lines__account__user")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Transaction], search_term: str
    ) -> tuple[QuerySet[Transaction], bool]:
        """A memo that is not shown must not be found either."""
        for word in search_term.split():
            closed = Line.objects.filter(account__user__closed_at__isnull=False)
            hidden = cashier.TYPED_MEMOS & Q(key__in=closed.values("transaction"))
            queryset = queryset.exclude(hidden & Q(memo__icontains=word.strip("\"'")))
        return super().get_search_results(request, queryset, search_term)

    @admin.display
    def details(self, transaction: Transaction) -> str:
        return cashier.details(transaction)

    @admin.display
    def amount(self, transaction: Transaction) -> str:
        return format_money(max(abs(line.amount) for line in transaction.lines.all()))

    @admin.display
    def player(self, transaction: Transaction) -> str:
        users = {line.account.user for line in transaction.lines.all() if line.account.user}
        return f"{len(users)} players" if len(users) > 1 else "".join(map(str, users))

    def detail(self, request: HttpRequest, row: Transaction) -> HttpResponse:
        form = ReversalForm(posted(request), closed=cashier.is_of_a_closed_account(row))
        if submit(form, partial(cashier.correct, row, by=signed_in(request))):
            self.message_user(request, f"{row} is reversed.")
            return redirect(request.path)
        reversal = Transaction.objects.filter(reverses=row).first()
        facts = {
            "Time": row.created_at,
            "Details": cashier.details(row),
            "Reference": row.reference,
            "Key": row.key,
            "Made by": row.by,
            "Reverses": row.reverses and link(row.reverses),
            "Reversed by": reversal and link(reversal),
        }
        offer = is_cashier(request) and cashier.is_correctable(row) and not reversal
        return staff_form(
            request,
            self,
            str(row),
            facts=facts,
            lines=shown(row.lines.all()),
            note="A mistake? Give a reason, which the player sees, and reverse it."
            if offer
            else "",
            form=form if offer or form.is_bound else None,
            button="Reverse",
        )


@admin.register(Account)
class AccountAdmin(BookAdmin[Account]):
    list_display = ["__str__", "balance"]
    list_filter = ["kind"]
    list_select_related = ["user"]
    search_fields = ["user__name", "=reference"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Account]:
        lines = Line.objects.filter(account=OuterRef("pk"))
        return super().get_queryset(request).annotate(total=total_of(lines))

    @admin.display
    def balance(self, account: Any) -> str:
        return format_money(account.total or 0)

    def detail(self, request: HttpRequest, row: Account) -> HttpResponse:
        lines = recent(row.lines.all())
        return staff_form(
            request, self, str(row), facts={"Balance": self.balance(row)}, lines=lines
        )


@admin.register(Customer)
class CashDeskAdmin(BookAdmin[Customer]):
    list_display = ["name", "legal_name", "balance", "email"]
    search_fields = ["name", "name_key", "search_key", "email"]
    search_help_text = "Find the player by name, member number or email address."

    def has_module_permission(self, request: HttpRequest) -> bool:
        return not is_play_money() and super().has_module_permission(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Customer]:
        lines = Line.objects.filter(account__user=OuterRef("pk"), account__kind=Account.Kind.PLAYER)
        people = super().get_queryset(request).exclude(kind=User.Kind.BOT)
        return people.annotate(total=total_of(lines))

    @admin.display
    def balance(self, customer: Any) -> str:
        return format_money(customer.total or 0)

    def detail(self, request: HttpRequest, row: Customer) -> HttpResponse:
        form = CashForm(posted(request))
        if submit(form, partial(cashier.record, row, by=signed_in(request))):
            direction = "in" if form.cleaned_data["paid_in"] else "out"
            amount = format_money(form.cleaned_data["amount"])
            self.message_user(request, f"Recorded: {amount} paid {direction} for {row}.")
            return redirect(request.path)
        owed = ledger.total(ledger.owed_lines(row))
        return staff_form(
            request,
            self,
            f"Cash desk: {row.desk_name}",
            facts={
                "Email": row.email or "none",
                "Balance": self.balance(row),
                "Owed to them at an event’s desk": owed > 0 and format_money(owed),
                "They owe an event’s desk": owed < 0 and format_money(-owed),
            },
            note="Record a payout first, then pay. Cash for a prize is booked to its event’s till.",
            lines=recent(ledger.wallet_lines(row)),
            form=form,
            button="Record",
        )


@admin.register(Withdrawal)
class WithdrawalAdmin(BookAdmin[Withdrawal]):
    list_display = ["__str__", "status", "created_at", "instructions", "decided_by"]
    list_filter = ["status"]
    list_select_related = ["user", "decided_by"]
    search_fields = ["user__name", "user__email"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return not is_play_money() and super().has_module_permission(request)

    def detail(self, request: HttpRequest, row: Withdrawal) -> HttpResponse:
        def decide(decision: str, note: str) -> None:
            act = withdrawals.approve if decision == "approve" else withdrawals.refuse
            act(row, note, by=signed_in(request))

        form = DecisionForm(posted(request))
        if submit(form, decide):
            paid = row.status == Withdrawal.Status.PAID
            self.message_user(request, f"Approved. Now pay {row}." if paid else f"Refused {row}.")
            return redirect(request.path)
        facts = {
            "Status": row.get_status_display(),
            "Requested": row.created_at,
            "Email": row.user.email,
            "Banned": row.user.ban_reason,
            "How to pay": row.instructions,
            "Decided by": row.decided_by,
            "Note": row.note,
        }
        offer = is_cashier(request) and row.status == Withdrawal.Status.OPEN
        return staff_form(
            request,
            self,
            f"Withdrawal of {row}",
            facts=facts,
            note="Approve first, then pay, so that no other cashier pays too." if offer else "",
            form=form if offer or form.is_bound else None,
            button="Decide",
        )
