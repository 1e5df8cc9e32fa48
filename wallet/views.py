from functools import partial

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.pages import posted, signed_in, submit
from core import throttle
from core.errors import NotAllowedError
from core.spreadsheets import csv_response
from wallet import ledger, play_money, spending, statements, withdrawals
from wallet.forms import LimitForm, WithdrawalForm
from wallet.models import SpendingLimit, Withdrawal
from wallet.money import is_play_money

PAGE_SIZE = 50
REQUESTS_PER_HOUR = 20


@never_cache
@login_required
def statement(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    context = {
        "balance": ledger.wallet_balance(user),
        "owed": ledger.total(ledger.owed_lines(user)),
        "page": statements.Lines(user).page(PAGE_SIZE, request.GET.get("page")),
        "open_requests": Withdrawal.objects.filter(user=user, status=Withdrawal.Status.OPEN),
        "broke_below": play_money.BROKE_BELOW,
        "starting_balance": play_money.STARTING_BALANCE,
        "online_deposits": bool(settings.PAYMENT_VARIANTS),
    }
    return render(request, "wallet/statement.html", context)


@never_cache
@login_required
def statement_csv(request: HttpRequest) -> HttpResponse:
    return csv_response("statement.csv", [statements.COLUMNS, *statements.rows(signed_in(request))])


@require_POST
@login_required
def top_up(request: HttpRequest) -> HttpResponse:
    try:
        play_money.top_up(signed_in(request))
        messages.success(request, "Your wallet is topped up.")
    except NotAllowedError as error:
        messages.error(request, str(error))
    return redirect("wallet:statement")


@login_required
def limit(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    current = spending.current_limit(user)
    initial = {
        "amount": current.amount if current else None,
        "days": current.days if current else SpendingLimit.Period.WEEK,
    }
    form = LimitForm(posted(request), initial=initial)
    if submit(form, partial(spending.set_limit, user)):
        return redirect("wallet:limit")
    context = {
        "form": form,
        "limit": current,
        "spent": spending.spent(user, current.days) if current else 0,
        "cooling_off": spending.COOLING_OFF.days,
    }
    return render(request, "wallet/limit.html", context)


@never_cache
@login_required
def withdraw(request: HttpRequest) -> HttpResponse:
    if is_play_money():
        raise Http404
    user, form = signed_in(request), WithdrawalForm(posted(request))
    if form.is_valid() and not throttle.allow(
        f"withdraw:{user.pk}", times=REQUESTS_PER_HOUR, seconds=3600
    ):
        form.add_error(None, f"You can make {REQUESTS_PER_HOUR} requests an hour.")
    if submit(form, partial(withdrawals.request, user)):
        messages.success(request, "Your request is with the cashier.")
        return redirect("wallet:statement")
    earlier = Withdrawal.objects.filter(user=user).order_by("-pk")[:10]
    return render(request, "wallet/withdraw.html", {"form": form, "earlier": earlier})


@require_POST
@login_required
def cancel_withdrawal(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        withdrawals.cancel(get_object_or_404(Withdrawal, pk=pk, user=signed_in(request)))
        messages.success(request, "The money is back in your wallet.")
    except NotAllowedError as error:
        messages.error(request, str(error))
    return redirect("wallet:statement")
