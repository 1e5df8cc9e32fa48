"""Who may see an event."""

from django.conf import settings
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from core.prepared import first, prepared
from core.serving.sharing import rendering_of
from tables.models import Table
from tournaments.models import Entry, Event, WonSeat
from tournaments.staff import roles

INVITATION_PARAMETER = "invite"


def public_events() -> QuerySet[Event]:
    return Event.objects.filter(private=False).exclude(status=Event.Status.DRAFT)


@prepared
def _by_slug(slug: str) -> QuerySet[Event]:
    return Event.objects.select_related("bracket", "director").filter(slug=slug)


@prepared
def successors(event_id: int) -> QuerySet[Event]:
    return Event.objects.filter(previous=event_id)


def visible_event(request: HttpRequest, slug: str) -> Event:
    """Raises Http404 for a draft, and for a private event without an invitation or an entry."""
    event = first(_by_slug(slug))
    if event is None or not may_see(request, event):
        raise Http404("There is no such event.")
    return event


def is_invited_to_table(request: HttpRequest, table: Table) -> bool:
    events = Event.objects.filter(bracket__rounds__matches__table=table)
    return any(may_see(request, event) for event in events)


def may_see(request: HttpRequest, event: Event) -> bool:
    published = event.status != Event.Status.DRAFT
    if (published and not event.private) or roles.may_view(request.user, event):
        return True
    if not published:
        return False
    if _stands_in_for_the_invited(request, event):
        return True
    if event.invitation in (held := request.session.get("invitations", [])):
        return True
    if constant_time_compare(request.GET.get(INVITATION_PARAMETER, ""), event.invitation):
        # Kept, so that the invitation outlasts signing up.
        request.session["invitations"] = [*held, event.invitation]
        return True
    if not request.user.is_authenticated:
        return False
    # Successors share the invitation. Entering an event that anybody could enter earns nothing.
    earlier = Q(event__invitation=event.invitation, event__private=True, event__lt=event.pk)
    welcome = Q(event=event) | (earlier & ~Q(status=Entry.Status.REFUSED))
    if Entry.objects.filter(welcome, user=request.user).exists():
        return True
    seats = event.won_seats.filter(holder=request.user).exclude(status=WonSeat.Status.TAKEN_BACK)
    return seats.exists()


def watch_key(event: Event) -> str:
    """Lets the socket of a private event's page have its shared parts, and opens nothing else."""
    if not event.private:
        return ""
    secret = f"{event.pk}:{event.invitation}"
    return salted_hmac("watch", secret, algorithm="sha256").hexdigest()[:32]


def _stands_in_for_the_invited(request: HttpRequest, event: Event) -> bool:
    offered = rendering_of(request).offered_key
    return event.private and constant_time_compare(offered, watch_key(event))


def visible_successor(request: HttpRequest, event: Event) -> Event | None:
    successor = first(successors(event.pk))
    if successor is None or may_see(request, successor):
        return successor
    invited = successor.invitation == event.invitation and successor.status != Event.Status.DRAFT
    return successor if invited and _stands_in_for_the_invited(request, event) else None


def entrant_url(event: Event) -> str:
    """For mail and calendars. It works on any device, and gives nothing away if passed on."""
    page = event.get_absolute_url()
    path = f"{reverse('account_login')}?next={page}" if event.private else page
    return f"{settings.CUTCARD_SITE_URL}{path}"


def invitation_path(event: Event) -> str:
    return f"{event.get_absolute_url()}?{INVITATION_PARAMETER}={event.invitation}"
