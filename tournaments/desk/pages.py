"""What the desk's pages share: their guard, and their frame."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path

from accounts.models import User
from tournaments.models import Event
from tournaments.staff import roles


class StaffRequest(HttpRequest):
    user: User


class Page(NamedTuple):
    """Lives at /admin/tournaments/event/<id>/<route>, and is named `admin:desk_<name>`."""

    name: str
    route: str
    permission: str
    view: Callable[..., HttpResponse]  # takes the request, the event, and the route's arguments

    def url(self) -> URLPattern:
        def guarded(request: Any, event_id: int, **arguments: Any) -> HttpResponse:
            event = get_object_or_404(Event.objects.select_related("bracket"), pk=event_id)
            roles.check(request.user, event, self.permission)
            return self.view(request, event, **arguments)

        view = admin.site.admin_view(guarded)
        return path(f"<int:event_id>/{self.route}", view, name=f"desk_{self.name}")


def show(
    request: HttpRequest, event: Event, template: str, title: str, **context: Any
) -> HttpResponse:
    frame = admin.site.each_context(request) | {
        "event": event,
        "title": title,
    }
    return render(request, f"admin/desk/{template}.html", frame | context)


def for_staff(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The view itself checks their role."""
    return admin.site.admin_view(view)


def show_site_page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    """One that belongs to no event."""
    frame = admin.site.each_context(request) | {"title": title}
    return render(request, f"admin/{template}.html", frame | context)
