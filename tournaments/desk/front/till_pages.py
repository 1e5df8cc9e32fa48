"""The page on which the till is counted and closed."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from core.errors import AlreadyDoneError, NotAllowedError
from tournaments.desk.front.forms import OnceForm
from tournaments.desk.pages import StaffRequest, show
from tournaments.models import MAX_REASON_LENGTH, Event
from tournaments.money import owing, till
from wallet.fields import MoneyFormField

SHOWN_COUNTS = 20


class CountForm(OnceForm):
    seen_cash = forms.IntegerField(widget=forms.HiddenInput)
    seen_card = forms.IntegerField(widget=forms.HiddenInput)
    last_seen = forms.IntegerField(widget=forms.HiddenInput)
    opening_float = MoneyFormField(
        label="Float", required=False, help_text="The house’s own cash that was put in the drawer."
    )
    cash = MoneyFormField(label="Cash counted", help_text="All that is in it, with the float.")
    card = MoneyFormField(
        label="Card terminal’s total", required=False, help_text="Optional: for this event alone."
    )
    note = forms.CharField(
        max_length=MAX_REASON_LENGTH, required=False, help_text="Needed if the cash is not right."
    )


def close(request: StaffRequest, event: Event) -> HttpResponse:
    counts = list(event.till_counts.select_related("by")[:SHOWN_COUNTS])
    initial = {"opening_float": counts[0].opening_float} if counts else {}
    form = CountForm(request.POST or None, initial=initial)
    if form.is_valid():
        sent = form.cleaned_data
        count = till.Count(sent["opening_float"] or 0, sent["cash"], sent["card"], sent["note"])
        seen = till.Expected(sent["seen_cash"], sent["seen_card"])
        try:
            closing = till.close(
                event.pk,
                count,
                seen,
                last_seen=sent["last_seen"],
                by=request.user,
                token=sent["token"],
            )
        except AlreadyDoneError as error:
            messages.error(request, str(error))
            return redirect(request.path)
        except NotAllowedError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"Closed. The till is {till.in_words(closing.difference)}.")
            return redirect(request.path)
    expected = till.expected(event)
    return show(
        request,
        event,
        "front/till",
        "Close the till",
        form=form,
        expected=expected,
        counts=[
            (one, till.in_words(one.difference), till.in_words(one.card_difference))
            for one in counts
        ],
        moved_since=till.moved_since(event, counts[0]) if counts else 0,
        open_sums=len(owing.open_sums(event)),
    )
