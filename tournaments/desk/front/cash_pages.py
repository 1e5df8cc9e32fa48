"""What is owed in cash each way, and the page on which one person's cash changes hands."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from accounts.models import User
from bracket.planning import plans
from bracket.rounds.player_standing import Standing
from core.errors import NotAllowedError
from tournaments.desk.front.forms import CashForm
from tournaments.desk.front.sale_pages import to_next_sale
from tournaments.desk.pages import StaffRequest, show
from tournaments.entries import registering, roster, selling
from tournaments.events import terms
from tournaments.models import Entry, Event, Item
from tournaments.money import cash, items, owing, receipts, report, retendering, tenders
from tournaments.money.tenders import Tender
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
    open_items = Item.objects.filter(Q(handed_over_at=None) | Q(owed_back=True), entry__event=event)
    in_order = open_items.select_related("entry__user").order_by("-owed_back", "place", "pk")
    item_page = Paginator(in_order, PAGE_SIZE).get_page(request.GET.get("items"))
    context = {"page": page, "rows": rows, "totals": shown, "short": short, "items": item_page}
    return show(request, event, "front/owed", "Cash owed", **context)


def person(request: StaffRequest, event: Event, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(roster.listed(event), pk=entry_id)
    if request.method == "POST":
        try:
            messages.success(request, _act(request, event, entry))
        except NotAllowedError as error:
            messages.error(request, str(error))
        else:
            if request.POST["action"] == "session" and event.dealing.has_desk:
                return to_next_sale(event, entry.pk)
        return redirect(request.path)
    [row] = roster.rows(event, [entry])
    waits, is_first = row.seat.waits, entry.entrant.attempts == 1
    sessions = selling.sessions_on_offer(event, first=is_first) if waits else []
    history = [
        report.row(one) for one in cash.history(entry).prefetch_related("lines__account__user")
    ]
    undoable, other_tenders = cash.undoable(entry), retendering.other_tenders(entry)
    return show(
        request,
        event,
        "front/cash",
        f"Cash: {entry.user.desk_name}",
        entry=entry,
        seen=history[0].transaction.pk if history else 0,
        owed=row.owed,
        offers=row.offers,
        verdict=row.verdict,
        seat=row.seat,
        sessions=[one for one in sessions if one.session != row.seat.session],
        may_remove=registering.desk_is_open(event) and row.is_removable,
        orders=_orders(event, row) if request.user.has_perm(roles.DIRECT) else [],
        history=[(one, other_tenders.get(one.transaction.pk)) for one in history],
        due_to_card=cash.due_to_card(entry) if row.owed.cash > 0 else 0,
        undoable=undoable,
        undone_cash=undoable and cash.moved(undoable),
        undone_extra=undoable and entry.add_ons.filter(payment=undoable, extra__gt=0).first(),
    )


def _orders(event: Event, row: roster.Row) -> list[tuple[str, str]]:
    """The director's that may suit this player. Each says why if it cannot be given after all."""
    seat, standing = row.seat, row.verdict.standing
    if (
        event.has_ended
        or row.entry.status != Entry.Status.ENTERED
        or (row.verdict.forfeit and not seat.missed)
    ):
        return []
    has_not_played = seat.missed or seat.waits or standing is Standing.NOT_CHECKED_IN
    is_undealt = seat.session is not None and seat.session.is_undealt
    stages = [one.stage for one in terms.current_plan(event)]
    suits = {
        ("move", "Give a seat"): seat.missed,
        ("move", "Move"): is_undealt,
        ("refund", "Refund"): event.has_begun and has_not_played,
        ("tickets", "Extra tickets"): any(
            (one.drawn or one.seats) and one.fill == plans.DRAW for one in stages
        ),
        ("wishes", "Seating wishes"): True,
    }
    return [order for order, does in suits.items() if does]


def _act(request: StaffRequest, event: Event, entry: Entry) -> str:
    form, by = CashForm(request.POST), request.user
    if not form.is_valid():
        raise NotAllowedError(" ".join(["Nothing was done.", *form.errors.get("reason", ())]))
    sent, keys = form.cleaned_data, (event.pk, entry.pk)
    amount, seen, name = sent["amount"] or 0, sent["seen"] or 0, entry.user.desk_name
    money = format_money(abs(amount))
    match sent["action"]:
        case "settle":
            cash.settle(*keys, amount, seen, by=by)
            if amount > 0:
                return f"Recorded. Now hand {money} to {name}."
            return f"Recorded: {money} collected from {name}."
        case "to_card":
            cash.settle_by_card(*keys, amount, seen, by=by)
            return f"Recorded. Now refund {money} to {name}’s card, on the terminal."
        case "retender":
            tender = retendering.retender(*keys, seen, by=by)
            return f"It is now recorded as paid {tenders.WAYS[tender].words}."
        case "to_wallet":
            cash.move_to_wallet(*keys, amount, seen, by=by)
            return f"{money} is in {name}’s wallet. Hand over no cash."
        case "write_off":
            if not by.has_perm(roles.DIRECT):
                raise PermissionDenied("Only a director can write off a debt.")
            cash.write_off(*keys, amount, seen, sent["reason"], by=by)
            return f"{money} is written off."
        case "undo":
            cash.undo(*keys, seen, sent["reason"], by=by)
            return "It is undone."
        case _:
            return _serve(event, entry, sent, by)


def _serve(event: Event, entry: Entry, sent: dict[str, Any], by: User) -> str:
    """The buttons that settle nothing."""
    keys, name = (event.pk, entry.pk), entry.user.desk_name
    match sent["action"]:
        case "add_on" | "add_on_by_card":
            which = {"extra": sent["extra"] or 0, "attempt": sent["attempt"]}
            which["tender"] = Tender.CASH if sent["action"] == "add_on" else Tender.CARD
            sold = cash.sell_add_on(*keys, sent["round"] or 0, by=by, **which)
            return f"Sold to {name}: {sold.name}." if sold.extra else f"{name} has the add-on."
        case "session":
            if not sent["session"]:
                raise NotAllowedError("Nothing was done. Choose a session.")
            selling.change_session(*keys, sent["session"], by=by)
            return f"{name} is in session {sent['session']}."
        case "hand_over":
            item = items.hand_over(event.pk, sent["item"] or 0, by=by)
            return f"Recorded. Now hand this to {item.entry.user.desk_name}: {item}."
        case _:
            item = items.take_back(event.pk, sent["item"] or 0, by=by)
            return f"Recorded as back at the desk: {item}."


def receipt(request: StaffRequest, event: Event, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(roster.listed(event), pk=entry_id)
    back = reverse("admin:desk_cash", args=[event.pk, entry.pk])
    context = {"event": event, "receipt": receipts.of(entry), "back": back, "is_signed": True}
    return render(request, "tournaments/receipt.html", context)
