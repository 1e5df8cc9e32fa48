"""What is owed in cash each way, and the page on which one person's cash changes hands."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from core.errors import NotAllowedError
from tournaments.desk.front.forms import CashForm
from tournaments.desk.pages import StaffRequest, show
from tournaments.models import Entry, Event
from tournaments.money import add_ons, cash, owing, report
from tournaments.staff import roles
from wallet.money import format_money

PAGE_SIZE = 50


def owed(request: StaffRequest, event: Event) -> HttpResponse:
    sums = owing.open_sums(event)
    # Debts first, since those people must be caught before they leave; then the largest sums.
    users = sorted(sums, key=lambda user: (sums[user] > 0, -abs(sums[user]), user))
    page = Paginator(users, PAGE_SIZE).get_page(request.GET.get("page"))
    entries = event.entries.filter(user__in=list(page)).select_related("user")
    by_user = {entry.user_id: entry for entry in entries}
    rows = [(by_user[user], sums[user]) for user in page]
    totals = report.totals(event)
    names = ("Cash in the till", "Still to pay out", "Still to collect")
    shown = {name: totals.get(name, 0) for name in names}
    till, to_pay, _ = shown.values()
    short = max(0, to_pay - till) if to_pay else 0
    return show(
        request, event, "front/owed", "Cash owed", page=page, rows=rows, totals=shown, short=short
    )


def person(request: StaffRequest, event: Event, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(event.entries.select_related("user"), pk=entry_id)
    if request.method == "POST":
        try:
            messages.success(request, _act(request, event, entry))
        except NotAllowedError as error:
            messages.error(request, str(error))
        return redirect(request.path)
    history = [
        report.row(one) for one in cash.history(entry).prefetch_related("lines__account__user")
    ]
    undoable = cash.undoable(entry)
    return show(
        request,
        event,
        "front/cash",
        f"Cash: {entry.user}",
        entry=entry,
        seen=history[0].transaction.pk if history else 0,
        owed=owing.of(entry),
        offer=next(iter(add_ons.offers(event, entry)), None),
        history=history,
        undoable=undoable,
        undone_cash=undoable and cash.cash_in(undoable),
    )


def _act(request: StaffRequest, event: Event, entry: Entry) -> str:
    form, by = CashForm(request.POST), request.user
    if not form.is_valid():
        raise NotAllowedError(" ".join(["Nothing was done.", *form.errors.get("reason", ())]))
    sent, keys = form.cleaned_data, (event.pk, entry.pk)
    amount, seen, name = sent["amount"] or 0, sent["seen"] or 0, entry.user.name
    money = format_money(abs(amount))
    match sent["action"]:
        case "settle":
            cash.settle(*keys, amount, seen, by=by)
            if amount > 0:
                return f"Recorded. Now hand {money} to {name}."
            return f"Recorded: {money} collected from {name}."
        case "to_wallet":
            cash.move_to_wallet(*keys, amount, seen, by=by)
            return f"{money} is in {name}’s wallet. Hand over no cash."
        case "write_off":
            if not by.has_perm(roles.DIRECT):
                raise PermissionDenied("Only a director can write off a debt.")
            cash.write_off(*keys, amount, seen, sent["reason"], by=by)
            return f"{money} is written off."
        case "add_on":
            cash.sell_add_on(*keys, sent["round"] or 0, by=by)
            return f"{name} has the add-on."
        case _:
            cash.undo(*keys, seen, sent["reason"], by=by)
            return "It is undone."
