"""The page on which a director confirms an order."""

import hashlib
import uuid
from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from bracket.models import Match
from core.errors import NotAllowedError
from tournaments.desk.pages import StaffRequest, show
from tournaments.models import Event
from tournaments.running.locking import changing
from tournaments.running.orders import ORDERS
from tournaments.running.orders.order import Order, Target
from tournaments.staff import log


def fingerprint(effect: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(effect).encode()).hexdigest()


class ConfirmForm(forms.Form):
    """Carries what the person was shown, so that they never confirm something else."""

    token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    reason = forms.CharField(max_length=500, widget=forms.Textarea({"rows": 2}))

    def __init__(self, order: Order, data: Any = None) -> None:
        super().__init__(data)
        self.fields = (order.fields or {}) | self.fields
        if not order.drastic:
            del self.fields["reason"]


def _target(request: StaffRequest, event: Event) -> Target:
    match_id, entry_id = request.GET.get("match", ""), request.GET.get("entry", "")
    if not all(text.isdecimal() and len(text) < 19 for text in (match_id, entry_id) if text):
        raise Http404("There is no such table or entry.")
    matches = Match.objects.filter(round__bracket=event.bracket).select_related("table", "round")
    return Target(
        event,
        request.user,
        get_object_or_404(matches, pk=match_id) if match_id else None,
        get_object_or_404(event.entries, pk=entry_id) if entry_id else None,
    )


def act(request: StaffRequest, event: Event, name: str) -> HttpResponse:
    if name not in ORDERS:
        raise Http404("There is no such action.")
    try:
        if request.method == "POST" and _carry_out(request, event, name):
            return redirect("admin:desk_control", event.pk)
        order = ORDERS[name](_target(request, event))
    except NotAllowedError as error:
        messages.error(request, str(error))
        return redirect("admin:desk_control", event.pk)
    form = ConfirmForm(order, request.POST or None)
    seen = fingerprint([order.title, *order.effect])
    changed = form.is_bound and request.POST.get("seen") != seen
    return show(
        request, event, "act", order.title, order=order, form=form, seen=seen, changed=changed
    )


def _carry_out(request: StaffRequest, event: Event, name: str) -> bool:
    with changing(event.pk) as event:
        if _is_a_repeat(request):
            return True
        target = _target(request, event)
        order = ORDERS[name](target)
        form = ConfirmForm(order, request.POST)
        if not form.is_valid() or request.POST.get("seen") != fingerprint(
            [order.title, *order.effect]
        ):
            return False
        answers = form.cleaned_data
        order.carry_out(answers)
        details = [
            str(target.match or ""),
            *(f"{key}: {answers[key]}" for key in order.fields or ()),
        ]
        log.record(
            event,
            request.user,
            order.logged_as,
            player=target.entry.user if target.entry else None,
            detail="; ".join(filter(None, details)),
            reason=answers.get("reason", ""),
            token=answers["token"],
        )
    messages.success(request, f"{order.logged_as}.")
    return True


def _is_a_repeat(request: StaffRequest) -> bool:
    try:
        return log.already_done(uuid.UUID(request.POST.get("token", "")))
    except ValueError:
        return False
