"""What a player can do about an event. Each action ends back on its page, with a message."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from core import throttle
from core.errors import NotAllowedError
from tournaments.entries import entering, reentering, reservations
from tournaments.events import access
from tournaments.models import Entry, Event
from tournaments.money import add_ons, won_seats
from wallet.money import format_money

ACTIONS_PER_MINUTE = 30

Action = Callable[[HttpRequest, Event, User], str]


def player_action(action: Action) -> Callable[[HttpRequest, str], HttpResponse]:
    @require_POST
    @wraps(action)
    def view(request: HttpRequest, slug: str) -> HttpResponse:
        event = access.visible_event(request, slug)
        if not isinstance(request.user, User):
            return redirect_to_login(event.get_absolute_url())
        try:
            if not throttle.allow(
                f"entering:{request.user.pk}", times=ACTIONS_PER_MINUTE, seconds=60
            ):
                raise NotAllowedError("That is too many requests. Wait a minute and try again.")
            if done := action(request, event, request.user):
                messages.success(request, done)
        except NotAllowedError as error:
            messages.error(request, str(error))
        back = request.POST.get("next", "")
        return redirect(
            back if back[:1] == "/" and url_has_allowed_host_and_scheme(back, None) else event
        )

    return view


def _number(request: HttpRequest, name: str) -> int | None:
    text = request.POST.get(name, "")
    if text and not (text.isascii() and text.isdecimal() and len(text) < 6):
        raise NotAllowedError(f"That {name} is not on offer now.")
    return int(text) if text else None


def _session(request: HttpRequest) -> int | None:
    """A browser leaves out a choice that was disabled after it was made, and 0 then stands."""
    if (number := _number(request, "session")) == 0:
        raise NotAllowedError("The session that you chose has no room now. Choose another.")
    return number


@player_action
def enter(request: HttpRequest, event: Event, user: User) -> str:
    if "won_seat" in request.POST and not won_seats.pays_for(event, user):
        raise NotAllowedError("You no longer hold that seat, so you were not entered or charged.")
    entering.enter(
        event.pk,
        user,
        value=request.POST.get("value", ""),
        despite_clashes="despite_clashes" in request.POST,
        add_on="add_on" in request.POST,
        session=_session(request),
        reserve="reserve" in request.POST,
    )
    return ""  # The page itself now says so.


@player_action
def pay(request: HttpRequest, event: Event, user: User) -> str:
    reservations.pay(event.pk, user)
    return "Your seat is paid for."


@require_safe
@never_cache
def offer(request: HttpRequest, slug: str) -> HttpResponse:
    """For the page of a table at which they are out."""
    event = access.visible_event(request, slug)
    entry = entering.find(event, request.user) if isinstance(request.user, User) else None
    if not (found := entry and reentering.offer(event, entry)):
        return JsonResponse({"offer": ""})
    price = format_money(found.price.total) if found.price.total else "free"
    return JsonResponse({"offer": f"Play again for {price}"})


@player_action
def reenter(request: HttpRequest, event: Event, user: User) -> str:
    attempt, session = _number(request, "attempt") or 0, _session(request)
    reentering.buy(event.pk, user, attempt, session=session, value=request.POST.get("value", ""))
    return ""


@player_action
def choose_session(request: HttpRequest, event: Event, user: User) -> str:
    if not (number := _session(request)):
        raise NotAllowedError("Choose a session.")
    reentering.choose_session(event.pk, user, number)
    return f"You now play in session {number}."


@player_action
def join_waitlist(request: HttpRequest, event: Event, user: User) -> str:
    entering.join_waitlist(event.pk, user)
    return ""


@player_action
def withdraw(request: HttpRequest, event: Event, user: User) -> str:
    entry = entering.find(event, user)
    attempt, held = _number(request, "attempt"), entry.entrant.attempts if entry else 0
    paid = entering.withdraw(event.pk, user, attempt=attempt)
    if entry is None or entry.status not in Entry.ACTIVE or (attempt or 0) > held:
        return ""  # A second click.
    if entry.status == Entry.Status.ENTERED:
        done = "You have withdrawn" + " your re-entry" * (held > 1)
        if paid.cash:  # The page itself says what is owed.
            wallet = f" {format_money(paid.wallet)} is back in your wallet." if paid.wallet else ""
            return f"{done}.{wallet}"
        return done + (", and been refunded in full." if paid.wallet else ".")
    offered = entry.status == Entry.Status.OFFERED
    return "You have declined the seat." if offered else "You have left the waitlist."


@player_action
def retire(request: HttpRequest, event: Event, user: User) -> str:
    entering.retire(event.pk, user)
    return "You have left the event."


@player_action
def buy_add_on(request: HttpRequest, event: Event, user: User) -> str:
    number = request.POST.get("round", "")
    round_number = int(number) if number.isdecimal() and len(number) < 4 else 0
    extra, attempt = _number(request, "extra") or 0, _number(request, "attempt")
    add_ons.buy(event.pk, user, round_number, extra=extra, attempt=attempt)
    return "You have bought that extra." if extra else "The extra chips will be in your stack."


@player_action
def set_value(request: HttpRequest, event: Event, user: User) -> str:
    entering.set_value(event.pk, user, request.POST.get("value", ""))
    return "Your random value is saved."
