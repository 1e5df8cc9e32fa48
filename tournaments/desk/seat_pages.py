"""The seats that were won in an event, and those that were won for it."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from core.errors import NotAllowedError
from tournaments.desk.pages import StaffRequest, show
from tournaments.entries import seat_holders
from tournaments.events import seat_text
from tournaments.models import Event, WonSeat
from tournaments.staff import roles

SEATS_A_PAGE = 100


def _seats(event: Event) -> QuerySet[WonSeat]:
    seats = WonSeat.objects.filter(Q(target=event) | Q(entry__event=event))
    return seats.select_related("holder", "target", "entry__event", "season")


def won_seats(request: StaffRequest, event: Event) -> HttpResponse:
    refused = None
    if "seat" in request.POST:
        key = request.POST["seat"]
        if not (key.isascii() and key.isdecimal() and len(key) < 19):
            raise Http404("There is no such seat.")
        seat = get_object_or_404(_seats(event), pk=key)
        try:
            messages.success(request, _act(request, event, seat))
            return redirect(request.get_full_path())
        except NotAllowedError as error:
            messages.error(request, str(error))
            refused = seat
    page = Paginator(_seats(event), SEATS_A_PAGE).get_page(request.GET.get("page"))
    rows = [(seat, seat.overturned and seat_holders.may_be_taken_back(seat)) for seat in page]
    return show(request, event, "won_seats", "Won seats", page=page, rows=rows, refused=refused)


def _act(request: StaffRequest, event: Event, seat: WonSeat) -> str:
    action, by, reason = request.POST.get("action"), request.user, request.POST.get("reason", "")
    if action == "enter" and seat.target == event and event.dealing.has_desk:
        seat_holders.try_again(event.pk, seat.pk, by=by)
        seat.refresh_from_db()
        if seat.status == WonSeat.Status.HELD:
            raise NotAllowedError(f"{seat.holder} is not entered. {seat_text.at_the_desk(seat)}.")
        return f"{seat.holder} is entered on their won seat. Take no money."
    if not by.has_perm(roles.DIRECT):
        raise PermissionDenied("Only a director can pay a seat out or take it back.")
    if action == "pay":
        seat_holders.pay_price(event.pk, seat.pk, by=by, reason=reason)
        seat.refresh_from_db()
        where = f"is owed at the desk of {seat.paid_at}" if seat.paid_at else "is in their wallet"
        return f"The price of {seat.holder}’s seat {where}."
    if action == "take_back":
        seat_holders.take_back_later(event.pk, seat.pk, by=by, reason=reason)
        return f"{seat.holder}’s seat is taken back."
    raise NotAllowedError("That cannot be done here.")
