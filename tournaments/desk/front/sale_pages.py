"""The Sell page: a search, one confirmation, and the slip."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from accounts import finding, member_records
from accounts.models import User
from core import clock
from core.errors import AlreadyDoneError, NotAllowedError
from tournaments.desk.front import looking_up
from tournaments.desk.front.forms import SaleForm
from tournaments.desk.front.player_pages import back_to_players
from tournaments.desk.front.walk_in_form import WalkInForm
from tournaments.desk.pages import StaffRequest, show
from tournaments.entries import registering, reservations, roster, selling, slips, waitlist
from tournaments.entries.selling import Kind
from tournaments.events import structure, terms
from tournaments.imports.reading.people import Person
from tournaments.models import Entry, Event
from tournaments.money.tenders import Tender
from tournaments.running import timetable
from wallet.money import format_money

NOT_SOLD = "Nothing was sold: give back any cash that you took."
_TITLES = {
    Kind.ENTRY: "Entry",
    Kind.REBUY: "Re-buy",
    Kind.PAYMENT: "Reservation",
    Kind.CHECK_IN: "Check-in",
}


def sell(request: StaffRequest, event: Event) -> HttpResponse:
    if not event.dealing.has_desk:
        return back_to_players(request, event, selling.entry_objection(event))
    words = finding.clean_words(request.GET.get("q", ""))
    found = looking_up.for_a_sale(event, words) if words else {}
    context = _sales(event) | {"words": words} | found
    key, entered = request.GET.get("slip", ""), roster.search(event, "entered")
    if key.isdecimal() and len(key) < 18 and (entry := entered.filter(pk=int(key)).first()):
        context["slip"] = slips.of(event, entry)
    return show(request, event, "front/sell", "Sell", printed_at=clock.now(), **context)


def _sales(event: Event) -> dict[str, Any]:
    people, fixed = terms.entered(event).count(), len(structure.fixed_sessions(event))
    is_open = registering.desk_is_open(event)
    reserved = reservations.of_event(event).count()
    is_limited = is_open and bool(event.capacity or fixed)
    unsold = waitlist.unsold_seats if structure.is_sold(event) else waitlist.free_seats
    return {
        "is_open": is_open,
        "is_sold": structure.is_sold(event),
        "is_in_play": timetable.is_on_sale(event),
        "last_session": fixed,
        "people": people - reserved,
        "reserved": reserved,
        "rebuys": terms.attempts(event).filter(number__gt=1).count() if event.reentry else None,
        "seats_left": max(0, unsold(event)) if is_limited else None,
    }


def to_next_sale(event: Event, entry_id: int | None = None) -> HttpResponse:
    address = reverse("admin:desk_sell", args=[event.pk])
    return redirect(f"{address}?slip={entry_id}" if entry_id else address)


def _refuse(request: StaffRequest, event: Event, why: object, entry_id: int | None) -> HttpResponse:
    if not event.dealing.has_desk:
        return back_to_players(request, event, selling.entry_objection(event))
    messages.error(request, str(why))
    return to_next_sale(event, entry_id)


def _sold(request: StaffRequest, event: Event, sale: selling.Sale, deed: str) -> HttpResponse:
    where = "goes in the till" if sale.tender == Tender.CASH else "was paid by card"
    taken = f" {format_money(sale.total)} {where}." * bool(sale.total)
    messages.success(request, f"{sale.entry.user.desk_name} {deed}.{taken}")
    return to_next_sale(event, sale.entry.pk)


def _is_entered(sale: selling.Sale) -> str:
    """The desk may not have known of the seat, if it typed their name."""
    on_a_seat = " on their won seat, so keep no money for the entry"
    return "is entered" + on_a_seat * sale.entry.is_on_a_won_seat


def walk_in(request: StaffRequest, event: Event) -> HttpResponse:
    """For somebody who is not on the list: new, or known from another event."""
    form = WalkInForm(event, request.POST or None, request.GET, request.user)
    try:
        if not form.is_bound:
            registering.check_desk_is_open(event)
        elif form.is_valid():
            person, sent = form.person(), form.cleaned_data
            sale = selling.sell_entry(
                event.pk,
                person,
                form.basket(),
                by=request.user,
                token=sent["token"],
                check_in=sent["check_in"],
            )
            _keep_details(request, sale.entry.user, person, sent)
            return _sold(request, event, sale, _is_entered(sale))
    except AlreadyDoneError as error:
        return _refuse(request, event, error, roster.served_by(event, form.cleaned_data["token"]))
    except NotAllowedError as error:
        if not form.is_bound:
            return _refuse(request, event, error, None)
        if not registering.desk_is_open(event):  # No second try could work.
            return _refuse(request, event, f"{error} {NOT_SOLD}", None)
        form.add_error(None, str(error))
    return _confirmation(request, event, form, None, selling.entry_step(event, form.returning))


def _keep_details(
    request: StaffRequest, user: User, person: Person | User, sent: dict[str, Any]
) -> None:
    """The sale stands, whatever becomes of these."""
    if isinstance(person, Person) and user.desk_name != person.name:
        messages.warning(
            request,
            f"This person is already known here as {user.desk_name}, so look for that, and not "
            f"for “{person.name}”. If it is the wrong person, remove the entry.",
        )
    try:
        member_records.fill_in(user, sent, by=request.user)
        if sent["id_checked"]:
            member_records.set_id_checked(user, True, by=request.user)
        if sent["no_profile"]:
            member_records.change(user, {"has_public_profile": False}, by=request.user)
    except NotAllowedError as error:
        messages.warning(request, f"Their details were not saved. {error}")
    if user.member_number and sent["member_number"] not in (None, user.member_number):
        messages.warning(request, f"They keep their member number, {user.member_number}.")


def sale(request: StaffRequest, event: Event, entry_id: int) -> HttpResponse:
    """For somebody who is on the list."""
    entry = get_object_or_404(roster.listed(event), pk=entry_id)
    form, refusal = SaleForm(request.POST or None), ""
    if form.is_valid():
        try:
            return _carry_out(request, event, entry, form)
        except AlreadyDoneError as error:
            return _refuse(request, event, error, entry.pk)
        except NotAllowedError as error:
            form.add_error(None, refusal := str(error))
    [row] = roster.rows(event, [entry])
    [step] = selling.steps(event, [row])
    was = form.data.get("kind", step.kind)
    if step.kind is None or step.kind != was or not event.dealing.has_desk:
        why = refusal or step.why_not or "There is nothing to sell them now."
        return _refuse(request, event, f"{why} {NOT_SOLD}" if refusal else why, None)
    return _confirmation(request, event, form, row, step)


def _carry_out(request: StaffRequest, event: Event, entry: Entry, form: SaleForm) -> HttpResponse:
    basket, by, token = form.basket(), request.user, form.cleaned_data["token"]
    match form.cleaned_data["kind"]:
        case Kind.REBUY:
            done, deed = selling.sell_rebuy(entry, basket, by=by, token=token), "has a re-buy"
        case Kind.PAYMENT:
            here = "check_in" in request.POST
            done = selling.take_payment(entry, basket, by=by, token=token, check_in=here)
            deed = "has their seat" + ", and is checked in" * here
        case Kind.CHECK_IN:
            done, deed = selling.serve(entry, basket, by=by, check_in=True), "is checked in"
        case Kind.EXTRAS:
            done = selling.serve(entry, basket, by=by, check_in=False)
            deed = "has what was ticked" if event.extras else "has the add-on"
        case _:
            person = entry.user
            done = selling.sell_entry(event.pk, person, basket, by=by, token=token, check_in=True)
            deed = _is_entered(done)
    return _sold(request, event, done, deed)


def _confirmation(
    request: StaffRequest, event: Event, form: SaleForm, row: roster.Row | None, step: selling.Step
) -> HttpResponse:
    kind = step.kind or Kind.ENTRY
    offers = selling.extras_on_offer(event, row, kind)
    attempt = offers[0].attempt if offers else 1
    own, sessions = None, []
    if row and kind is Kind.REBUY:
        attempt = row.entry.entrant.attempts + 1
    if row and kind in (Kind.CHECK_IN, Kind.PAYMENT) and row.seat.waits:
        own = row.seat.session
    if own or kind in (Kind.ENTRY, Kind.REBUY):
        sessions = selling.sessions_on_offer(event, first=attempt == 1)
        sessions = [one for one in sessions if one.session != own]
    ticked = form.ticked() if form.is_bound else {}
    if kind is Kind.EXTRAS and len(offers) == 1:
        ticked = {offers[0].extra: 0}
    buyer = row.entry.user if row else getattr(form, "returning", None)
    what = _TITLES.get(kind, "Extras" if event.extras else "Add-on")
    return show(
        request,
        event,
        "front/sale",
        f"{what}: {buyer.desk_name}" if buyer else "Enter a new player",
        form=form,
        row=row,
        step=step,
        attempt=attempt,
        offers=offers,
        ticked=ticked,
        total=(0 if form.data.get("instead") else step.price)
        + sum(one.fee for one in offers if one.extra in ticked),
        own_session=own,
        sessions=sessions if own or len(sessions) > 1 else [],
    )
