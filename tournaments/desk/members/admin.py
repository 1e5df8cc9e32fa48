from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from accounts.models import Member, User
from accounts.pages import signed_in
from tournaments.desk.members import pages
from tournaments.staff import roles

PAGES: dict[str, tuple[str, Callable[..., HttpResponse]]] = {
    "changelist": ("", pages.find),
    "winnings": ("winnings.csv", pages.winnings_csv),
    "change": ("<int:member_id>/", pages.record),
    "exclude": ("<int:member_id>/exclude/", pages.exclude),
    "duplicates": ("<int:member_id>/merge/", pages.choose_duplicate),
    "merge": ("<int:member_id>/merge/<int:duplicate_id>/", pages.merge),
}


def _is_still_theirs(user: User, view: Callable[..., HttpResponse], member_id: int | None) -> bool:
    """A cashier for one night needs everybody until it ends, and then only those to be paid."""
    events = roles.events_for(user)
    if roles.limit_of(user) is None or events.filter(ended_at=None).exists():
        return True
    return view in (pages.record, pages.exclude) and events.filter(entries__user=member_id).exists()


class MemberAdmin(admin.ModelAdmin[Member]):
    """Lists the pages in admin's index. It has none of admin's own."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(roles.WORK_DESK)

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        return {"view": self.has_module_permission(request)}

    def get_urls(self) -> list[URLPattern]:
        return [
            path(route, self._guarded(view), name=f"accounts_member_{name}")
            for name, (route, view) in PAGES.items()
        ]

    def _guarded(self, view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        def guarded(request: HttpRequest, **keys: Any) -> HttpResponse:
            if not self.has_module_permission(request):
                raise PermissionDenied("Your role does not include this.")
            if not _is_still_theirs(signed_in(request), view, keys.get("member_id")):
                raise PermissionDenied("Your event is over, so you can open only its players.")
            return view(request, **keys)

        return self.admin_site.admin_view(guarded)
