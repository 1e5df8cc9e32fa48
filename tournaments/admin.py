from contextlib import nullcontext, suppress
from typing import Any
from zoneinfo import ZoneInfo

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Case, DateTimeField, Q, QuerySet, TextField, When
from django.forms import Textarea
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils import timezone

from accounts.models import Member, User
from core.templatetags.ui import when
from core.times import MomentField
from tournaments.desk import (
    event_files,
    event_form,
    new_event,
    records,
    rule_fields,
    seasons,
    structure_fields,
    webhooks,
)
from tournaments.desk.members.admin import MemberAdmin
from tournaments.desk.urls import PAGES
from tournaments.events import changes, editing, listing
from tournaments.models import Act, Entry, Event, Season, Webhook
from tournaments.staff import roles
from wallet.money import format_money

_NEW = (
    (None, {"fields": ("name", "format", "starts_at", "time_zone", "buy_in")}),
    ("Optional", {"fields": ("fee", "in_person", "sit_and_go", "capacity")}),
)
_SECTIONS = {
    None: (
        "name",
        "slug",
        "description",
        "format",
        "director",
        "in_person",
        "venue",
        "private",
        "season",
    ),
    "Times": (
        "sit_and_go",
        "time_zone",
        "starts_at",
        "opens_at",
        "closes_at",
        "break_seconds",
        "repeats_weekly",
    ),
    "Money": (
        "buy_in",
        "fee",
        "fee_to",
        "reservations",
        "guarantee",
        "prize_kind",
        "shares",
        "prizes",
    ),
    "Players": (
        *("capacity", "min_entrants", "min_age", "offer_minutes", "bots", "chat"),
        "show_chances",
    ),
}
# Folded away until the event uses something in them.
_FURTHER_SECTIONS = {
    "Tables, sessions and re-entry": (
        *("expected_entries", "tables_at_once", "table_names", "session_kind", "sessions"),
        *structure_fields.PARTS["reentry"],
        *("sales_minutes", "seat_choice"),
    ),
    "Added money, rounding and extras": ("added", "round_prizes_to", "top_score_item", "extras"),
    "House rules": ("house_rules",),
}
_RULE_SECTIONS = {"Rules": event_form.RULES, "Rules of the final": event_form.FINAL_RULES}
_RULES_HELP = "A setting left empty keeps its usual value. Other rounds can differ in the plan."
_FIRST_PAGE_BY_ROLE = {
    roles.DIRECT: "control",
    roles.KEEP_SCORE: "scores",
    roles.WORK_DESK: "players",
}


_LISTED_FIRST = Case(
    When(status=Event.Status.RUNNING, then=0), When(ended_at=None, then=1), default=2
)

# The event list needs the width, and the desk has tabs of its own.
admin.site.enable_nav_sidebar = False
admin.site.register(Entry, records.EntryAdmin)
admin.site.register(Act, records.ActAdmin)
admin.site.register(Webhook, webhooks.WebhookAdmin)
admin.site.register(Member, MemberAdmin)
admin.site.register(Season, seasons.SeasonAdmin)


@admin.register(Event)
class EventAdmin(records.PlainListAdmin):
    list_display = ("event", "state", "format", "starts", "entrants", "price")
    list_filter = ("status", "format", "in_person", "sit_and_go", "private")
    search_fields = ("name", "slug")
    ordering = (_LISTED_FIRST.asc(), "-pk")
    actions = ("copy_events",)
    formfield_overrides = {
        TextField: {"widget": Textarea({"rows": 4, "class": "vLargeTextField"})},
        DateTimeField: {"form_class": MomentField},
    }

    def get_urls(self) -> list[URLPattern]:
        desk = path("<int:event_id>/desk/", self.admin_site.admin_view(self.desk), name="desk")
        view: Any = event_files.upload
        upload = path("upload/", self.admin_site.admin_view(view), name="tournaments_event_upload")
        pages = (page.url() for page in PAGES)
        return [desk, upload, *new_event.URLS, *pages, *super().get_urls()]

    def desk(self, request: HttpRequest, event_id: int) -> HttpResponse:
        """Each role's first page for an event."""
        for permission, name in _FIRST_PAGE_BY_ROLE.items():
            if request.user.has_perm(permission):
                return redirect(f"admin:desk_{name}", event_id)
        return redirect("admin:tournaments_event_change", event_id)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        return listing.with_counts(roles.events_for(request.user).order_by(*self.ordering))

    def get_paginator(self, request: HttpRequest, queryset: Any, *more: Any, **named: Any) -> Any:
        events: Any = listing.paged(queryset)
        return super().get_paginator(request, events, *more, **named)

    @admin.display(ordering="name")
    def event(self, event: Event) -> str:
        return records.desk_link(event)

    @admin.display(description="Status", ordering="status")
    def state(self, event: Event) -> str:
        if event.error:
            return "⚠ Stuck"
        return "Paused" if event.paused_at else event.get_status_display()

    @admin.display(ordering="starts_at")
    def starts(self, event: Event) -> str:
        return when(event.starts_at) if event.starts_at else "When full"

    def entrants(self, event: Any) -> int:
        return int(event.entrants)

    @admin.display(ordering="buy_in")
    def price(self, event: Event) -> str:
        return format_money(event.cost)

    @admin.action(description="Copy as drafts for the next week", permissions=["add"])
    def copy_events(self, request: HttpRequest, chosen: QuerySet[Event]) -> HttpResponse | None:
        copies = []
        for event in chosen:
            try:
                copies.append(editing.copy(event, repeats_weekly=False))
            except ValidationError as error:
                messages.error(request, f"{event} was not copied. {' '.join(error.messages)}")
        if copies:
            self.message_user(request, f"Drafts made: {len(copies)}. Check and publish each.")
        return (
            redirect("admin:tournaments_event_change", copies[0].pk) if len(copies) == 1 else None
        )

    def has_add_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and roles.may_create(request.user)

    def has_change_permission(self, request: HttpRequest, obj: Event | None = None) -> bool:
        playing = obj and isinstance(request.user, User) and roles.plays_in(request.user, obj)
        return super().has_change_permission(request, obj) and not playing

    def has_delete_permission(self, request: HttpRequest, obj: Event | None = None) -> bool:
        is_draft = obj is not None and obj.status == Event.Status.DRAFT
        return is_draft and super().has_delete_permission(request, obj)

    def delete_model(self, request: HttpRequest, obj: Event) -> None:
        editing.delete_draft(obj.pk)

    def get_fieldsets(self, request: HttpRequest, obj: Event | None = None) -> Any:
        if obj is None:
            return _NEW
        sections = [(title, {"fields": names}) for title, names in _SECTIONS.items()]
        for title, names in _FURTHER_SECTIONS.items():
            settings = (structure_fields.SETTING_OF.get(name, name) for name in names)
            is_used = any(getattr(obj, name) for name in settings)
            sections.append((title, {"fields": names, "classes": () if is_used else ("collapse",)}))
        return sections + [
            (
                title,
                {
                    "fields": rule_fields.field_names(prefix),
                    "classes": ["collapse", "rules"],
                    "description": _RULES_HELP,
                },
            )
            for title, prefix in _RULE_SECTIONS.items()
        ]

    def get_form(
        self, request: HttpRequest, obj: Event | None = None, change: bool = False, **kwargs: Any
    ) -> Any:
        every = [*_SECTIONS.values(), *_FURTHER_SECTIONS.values()]
        sections = every if obj else [options["fields"] for _, options in _NEW]
        shown = (name for names in sections for name in names)
        kwargs["fields"] = [name for name in shown if name not in structure_fields.SETTING_OF]
        kwargs["form"] = event_form.EventForm if obj else event_form.NewEventForm
        form = super().get_form(request, obj, change, **kwargs)
        if director := form.base_fields.get("director"):
            staff = Q(is_staff=True, is_active=True) | Q(pk=obj and obj.director_id)
            director.queryset = User.objects.filter(staff)  # type: ignore[attr-defined]
        if season := form.base_fields.get("season"):
            choices = Q(ended_at=None) | Q(slug=obj and obj.season_id)
            season.queryset = Season.objects.filter(choices)  # type: ignore[attr-defined]
            season.widget.can_change_related = season.widget.can_view_related = False
        return form

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"time_zone": timezone.get_current_timezone_name()}

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> HttpResponse:
        event = self.get_object(request, object_id) if object_id else None
        if event and not self.has_change_permission(request, event):
            raise PermissionDenied("Only a director who does not play in it can open its settings.")
        zone = event.zone if event else timezone.get_current_timezone()
        with suppress(KeyError, ValueError, OSError):
            zone = ZoneInfo(request.POST["time_zone"])
        context = {
            "event": event,
            "title": "Settings" if event else "Add event",
            "show_save_and_add_another": False,
            "show_save_and_continue": False,
        }
        held = changes.held(event.pk) if event and request.POST else nullcontext()
        with timezone.override(zone), held:
            response = super().changeform_view(request, object_id, form_url, context)
            # Rendered here, while the times are still in the event's zone.
            return response.render() if isinstance(response, TemplateResponse) else response

    def save_model(self, request: Any, obj: Event, form: Any, change: bool) -> None:
        if change:
            if changes.save_changes(obj, request.user):
                messages.warning(request, changes.REDRAWN)
        else:
            obj.director = request.user
            editing.save_new(obj)

    def response_add(
        self, request: HttpRequest, obj: Event, post_url_continue: str | None = None
    ) -> HttpResponseRedirect:
        self.message_user(
            request, "The draft is saved. Check its plan and prizes, then publish it."
        )
        return redirect("admin:desk_plan", obj.pk)

    def response_post_save_change(self, request: HttpRequest, obj: Event) -> HttpResponseRedirect:
        return redirect(
            "admin:desk_plan" if obj.status == Event.Status.DRAFT else "admin:desk", obj.pk
        )
