"""The page on which a director confirms an order."""

import uuid
from collections.abc import Callable
from itertools import groupby
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from core.errors import NotAllowedError
from tournaments.desk.pages import StaffRequest, show
from tournaments.models import MAX_REASON_LENGTH, Event
from tournaments.running.orders import ORDERS, giving
from tournaments.running.orders.order import Answers, Order

# Each one's page leads to the others that can be given.
ABOUT_A_PLAYER = ("move", "substitute", "refund", "wishes", "tickets")


class ConfirmForm(forms.Form):
    token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    reason = forms.CharField(max_length=MAX_REASON_LENGTH, widget=forms.Textarea({"rows": 2}))

    def __init__(self, order: Order, data: Any = None) -> None:
        super().__init__(data)
        self.fields = (order.fields or {}) | self.fields
        self._check = order.check
        if not order.drastic:
            del self.fields["reason"]

    def lines(self) -> list[list[forms.BoundField]]:
        """The fields whose names end in a player's key, player by player."""
        own = (field for field in self if field.name[-1].isdecimal())
        return [list(line) for _, line in groupby(own, lambda one: one.name.rpartition("_")[2])]

    def clean(self) -> None:
        try:
            if self._check and not self.errors:
                self._check(self.cleaned_data)
        except NotAllowedError as error:
            raise forms.ValidationError(str(error)) from None


def act(request: StaffRequest, event: Event, name: str) -> HttpResponse:
    if name not in ORDERS:
        raise Http404("There is no such action.")
    keys = {f"{name}_id": _key(request, name) for name in ("match", "entry", "session")}
    try:
        is_given = request.method == "POST" and "fill" not in request.POST
        if is_given and _give(request, event, name, **keys):
            return redirect("admin:desk_control", event.pk)
        target = giving.target(event, request.user, **keys)
        order = giving.prepare(name, target)
    except ObjectDoesNotExist:
        raise Http404("There is no such table or entry.") from None
    except NotAllowedError as error:
        messages.error(request, str(error))
        return redirect("admin:desk_control", event.pk)
    form, seen = ConfirmForm(order, request.POST or None), order.fingerprint
    if fill := (order.fills or {}).get(request.POST.get("fill", "")):
        form = _filled(request, order, form, fill)
    changed = form.is_bound and request.POST.get("seen") != seen
    others = [one for one in ABOUT_A_PLAYER if one != name and name in ABOUT_A_PLAYER]
    context = {"order": order, "form": form, "seen": seen, "changed": changed}
    also = giving.possible(target, *others)
    template = "deal" if order.fills else "act"
    return show(request, event, template, order.title, entry=target.entry, also=also, **context)


def _filled(
    request: StaffRequest, order: Order, form: ConfirmForm, fill: Callable[[Answers], Answers]
) -> ConfirmForm:
    """With no complaint about what is still empty. Nothing is stored."""
    typed: Answers = request.POST.dict()
    wrong = [name for name in form.errors if typed.get(name)]
    try:
        if wrong:
            raise NotAllowedError(f"{form[wrong[0]].label}: {form.errors[wrong[0]][0]}")
        typed |= fill(form.cleaned_data)
    except NotAllowedError as error:
        messages.error(request, str(error))
    filled = ConfirmForm(order)
    filled.initial = typed
    return filled


def _key(request: StaffRequest, name: str) -> int | None:
    text = request.GET.get(name, "")
    if text and not (text.isdecimal() and len(text) < 19):
        raise Http404("There is no such table or entry.")
    return int(text) if text else None


def _give(request: StaffRequest, event: Event, name: str, **keys: int | None) -> bool:
    """False if the form must be shown again."""
    data = request.POST
    try:
        token = uuid.UUID(data.get("token", ""))
    except ValueError:
        return False
    try:
        order = giving.give(
            name, event.pk, request.user, data, seen=data.get("seen", ""), token=token, **keys
        )
    except giving.UnconfirmedError:
        return False
    if order:
        messages.success(
            request, f"{order.logged_as}." + f" {order.outcome}." * bool(order.outcome)
        )
    return True
