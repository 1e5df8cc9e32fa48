"""Who may see an event."""

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.utils.crypto import constant_time_compare

from tables.models import Table
from tournaments.models import Event

INVITATION_PARAMETER = "invite"


def public_events() -> QuerySet[Event]:
    return Event.objects.filter(private=False).exclude(status=Event.Status.DRAFT)


def visible_event(request: HttpRequest, slug: str) -> Event:
    """Raises Http404 for a draft, and for a private event without an invitation or an entry."""
    event = Event.objects.select_related("bracket", "director").filter(slug=slug).first()
    if event is None or not _may_see(request, event):
        raise Http404("There is no such event.")
    return event


def is_invited_to_table(request: HttpRequest, table: Table) -> bool:
    events = Event.objects.filter(bracket__rounds__matches__table=table)
    return any(_may_see(request, event) for event in events)


def _may_see(request: HttpRequest, event: Event) -> bool:
    published = event.status != Event.Status.DRAFT
    if (published and not event.private) or request.user.has_perm("tournaments.view_event"):
        return True
    if not published:
        return False
    if event.invitation in (held := request.session.get("invitations", [])):
        return True
    if constant_time_compare(request.GET.get(INVITATION_PARAMETER, ""), event.invitation):
        # Kept, so that the invitation outlasts signing up.
        request.session["invitations"] = [*held, event.invitation]
        return True
    return request.user.is_authenticated and event.entries.filter(user=request.user).exists()


def invitation_path(event: Event) -> str:
    return f"{event.get_absolute_url()}?{INVITATION_PARAMETER}={event.invitation}"
