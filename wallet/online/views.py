import logging
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from payments import PaymentError, PaymentStatus, RedirectNeeded
from payments.urls import static_callback

from accounts.eligibility import check_good_standing
from accounts.pages import posted, signed_in, submit
from core import throttle
from core.errors import NotAllowedError
from wallet.fields import MoneyFormField
from wallet.forms import OnceForm
from wallet.money import format_money, is_play_money
from wallet.online import deposits
from wallet.online.models import Deposit

logger = logging.getLogger(__name__)

DEPOSITS_PER_HOUR = 20
UNPAID = (PaymentStatus.WAITING, PaymentStatus.INPUT)


def provider_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("-", " ").capitalize()) for name in settings.PAYMENT_VARIANTS]


class DepositForm(OnceForm):
    amount = MoneyFormField(min_value=1)
    variant = forms.ChoiceField(label="Pay with", choices=provider_choices)


@never_cache
@login_required
def start(request: HttpRequest) -> HttpResponse:
    if is_play_money() or not settings.PAYMENT_VARIANTS:
        raise Http404
    user, form = signed_in(request), DepositForm(posted(request))

    def begin(**details: Any) -> None:
        if not throttle.allow(f"deposit:{user.pk}", times=DEPOSITS_PER_HOUR, seconds=3600):
            raise NotAllowedError(f"You can start {DEPOSITS_PER_HOUR} deposits an hour.")
        deposits.start(user, **details)

    if submit(form, begin):
        return redirect(
            "deposits:pay", Deposit.objects.get(form_token=form.cleaned_data["token"]).pk
        )
    return render(request, "wallet/deposit.html", {"form": form})


@never_cache
@login_required
def pay(request: HttpRequest, pk: int) -> HttpResponse:
    deposit = get_object_or_404(Deposit, pk=pk, user=signed_in(request))
    if deposit.status not in UNPAID or deposit.variant not in settings.PAYMENT_VARIANTS:
        return redirect("deposits:outcome", pk)
    try:
        check_good_standing(deposit.user)
        form = deposit.get_form(data=posted(request))
    except RedirectNeeded as elsewhere:
        return redirect(str(elsewhere))
    except NotAllowedError as error:
        messages.error(request, str(error))
    except (PaymentError, OSError):
        logger.exception("The processor failed on deposit %s", pk)
        messages.error(request, "The payment processor failed. Check your wallet before retrying.")
    else:
        return render(request, "wallet/pay.html", {"form": form, "deposit": deposit})
    return redirect("wallet:statement")


@login_required
def outcome(request: HttpRequest, pk: int) -> HttpResponse:
    """Where the processor sends the player back to. Coming here moves no money."""
    deposit = get_object_or_404(Deposit, pk=pk, user=signed_in(request))
    name = f"Your deposit of {format_money(deposit.amount)}"
    if deposit.status == PaymentStatus.CONFIRMED:
        messages.success(request, f"{name} has arrived.")
    elif deposit.status in (*UNPAID, PaymentStatus.PREAUTH):
        messages.info(request, f"{name} will appear here once the processor confirms it.")
    else:
        messages.error(request, f"{name} did not go through ({deposit.status}).")
    return redirect("wallet:statement")


@csrf_exempt
def shared_callback(request: HttpRequest, variant: str) -> HttpResponse:
    try:
        response: HttpResponse = static_callback(request, variant)
    except NotImplementedError:  # This provider only calls back at each payment's own address.
        raise Http404 from None
    return response
