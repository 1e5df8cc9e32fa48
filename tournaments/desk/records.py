"""Admin's read-only lists: entries, and the audit log."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from accounts.pages import signed_in
from core.searching import SearchingAdmin
from core.templatetags.ui import when
from tournaments.models import Act, Entry, Event
from tournaments.staff import roles


def desk_link(event: Event) -> str:
    return format_html('<a href="{}">{}</a>', reverse("admin:desk", args=[event.pk]), event.name)


class PlainListAdmin(SearchingAdmin[Any]):
    """Its rows open no form, so its title does not ask the reader to select one."""

    show_full_result_count = False
    list_display_links = None

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        title = str(self.opts.verbose_name_plural).capitalize()
        try:
            return super().changelist_view(request, {"title": title})
        except OverflowError:  # A filter by a key that is too large for SQLite.
            return redirect(request.path)


class RecordAdmin(PlainListAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows, limit = super().get_queryset(request), roles.limit_of(signed_in(request))
        return rows if limit is None else rows.filter(event__in=limit)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description="Event", ordering="event")
    def desk(self, record: Entry | Act) -> str:
        return desk_link(record.event)


class EntryAdmin(RecordAdmin):
    list_display = fields = ("player", "desk", "state", "final_place", "joined")
    list_select_related = ("user", "event", "entrant")
    list_filter = ("status",)
    search_fields = ("user__name", "user__search_key", "event__name")

    @admin.display(ordering="user__desk_key")
    def player(self, entry: Entry) -> str:
        return entry.user.desk_name

    @admin.display(description="Status", ordering="status")
    def state(self, entry: Entry) -> str:
        if entry.status != Entry.Status.ENTERED:
            return entry.get_status_display()
        if entry.event.status == Event.Status.CANCELLED:
            return "Event cancelled"
        return "Checked in" if entry.checked_in and not entry.event.has_begun else "Entered"

    @admin.display(description="Place", ordering="place")
    def final_place(self, entry: Entry) -> int | None:
        return entry.final_place

    @admin.display(ordering="joined_at")
    def joined(self, entry: Entry) -> str:
        return when(entry.joined_at)


class ActAdmin(RecordAdmin):
    list_display = fields = ("time", "desk", "by", "action", "player", "detail", "reason")
    list_select_related = ("event", "by", "player")
    search_fields = ("event__name", "action", "reason", "by__name", "player__name")
    empty_value_display = ""

    @admin.display(ordering="at")
    def time(self, act: Act) -> str:
        return when(act.at)
