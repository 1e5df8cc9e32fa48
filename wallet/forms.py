from typing import Any
from uuid import uuid4

from django import forms

from accounts.forms import ReasonForm
from wallet.cashier import METHODS
from wallet.fields import MoneyFormField
from wallet.models import SpendingLimit


class OnceForm(forms.Form):
    """Each showing has its own token, by which a second submit is recognised."""

    token = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)


class LimitForm(forms.Form):
    amount = MoneyFormField(
        label="Spend at most", required=False, help_text="Leave this empty for no limit."
    )
    days = forms.TypedChoiceField(label="In any", choices=SpendingLimit.Period.choices, coerce=int)


class WithdrawalForm(OnceForm):
    amount = MoneyFormField(min_value=1)
    instructions = forms.CharField(
        label="How should we pay you?",
        max_length=200,
        help_text="Such as cash at the desk, or your bank details. Only staff see this.",
    )


class CashForm(OnceForm):
    paid_in = forms.TypedChoiceField(
        label="Direction",
        choices={"in": "The player paid in", "out": "The player was paid out"},
        coerce=lambda direction: direction == "in",
    )
    amount = MoneyFormField(min_value=1)
    method = forms.ChoiceField(choices=METHODS)
    note = forms.CharField(
        max_length=200,
        required=False,
        help_text="Such as a receipt number. The player sees it.",
    )


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(
        choices={"": "Choose…", "approve": "Approve, and pay it", "refuse": "Refuse, and return it"}
    )
    note = forms.CharField(
        max_length=200, required=False, help_text="The player sees this. A refusal needs one."
    )


class ReversalForm(ReasonForm):
    despite_closing = forms.BooleanField(
        label="Reverse it anyway",
        help_text="This account is closed. Its owner cannot sign in to see or take out any money.",
    )

    def __init__(self, data: Any, *, closed: bool) -> None:
        super().__init__(data)
        if not closed:
            del self.fields["despite_closing"]
