import re
from uuid import uuid4

from django import forms

from tournaments.entries.selling import Basket, Kind
from tournaments.models import MAX_REASON_LENGTH
from tournaments.money.tenders import AT_THE_DESK, GIVEN, Tender

_CASH_ACTIONS = ["settle", "to_wallet", "write_off", "add_on", "undo"]
_CASH_ACTIONS += ["session", "hand_over", "item_back", "to_card", "retender", "add_on_by_card"]


class OnceForm(forms.Form):
    token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)


class SaleForm(OnceForm):
    """The template draws its choices, and the sale checks them under the event's lock."""

    kind = forms.ChoiceField(choices=[(one.value, one.value) for one in Kind], required=False)
    price = forms.IntegerField(required=False, min_value=0)
    session = forms.IntegerField(required=False, min_value=1, max_value=10**6)
    round = forms.IntegerField(required=False, min_value=1, max_value=999)
    attempt = forms.IntegerField(required=False, min_value=1, max_value=9_999)

    tender = forms.ChoiceField(choices=[(one, one) for one in AT_THE_DESK], required=False)
    instead = forms.ChoiceField(
        choices=[(one, one) for one in (*GIVEN, Tender.UNPAID)], required=False
    )
    reason = forms.CharField(max_length=MAX_REASON_LENGTH, required=False)

    def ticked(self) -> dict[int, int]:
        """Each box is named for its extra, and holds the price that it showed."""
        found = (
            re.fullmatch(r"extra-([0-9]{1,3})=([0-9]{1,18})", f"{name}={self.data[name]}")
            for name in self.data
        )
        return {int(one[1]): int(one[2]) for one in found if one}

    def basket(self) -> Basket:
        sent = self.cleaned_data
        return Basket(
            *(self.ticked(), sent["price"], sent["session"], sent["round"] or 1),
            *(sent["attempt"] or 1, sent["tender"] or Tender.CASH, sent["instead"], sent["reason"]),
        )


class RemovalForm(OnceForm):
    reason = forms.CharField(max_length=MAX_REASON_LENGTH, help_text="Kept in the audit log.")
    handed_back = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)


class CashForm(forms.Form):
    """What any button of a person's cash page sends."""

    action = forms.ChoiceField(choices=[(one, one) for one in _CASH_ACTIONS])
    amount = forms.IntegerField(required=False)
    seen = forms.IntegerField(required=False, min_value=0, max_value=10**18)
    round = forms.IntegerField(required=False, min_value=0, max_value=999)
    attempt = forms.IntegerField(required=False, min_value=1, max_value=9_999)
    extra = forms.IntegerField(required=False, min_value=0, max_value=999)
    session = forms.IntegerField(required=False, min_value=1, max_value=10**6)
    item = forms.IntegerField(required=False, min_value=0, max_value=10**18)
    reason = forms.CharField(required=False, max_length=MAX_REASON_LENGTH)
