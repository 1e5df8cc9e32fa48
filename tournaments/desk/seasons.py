"""Setting a season up in admin, and ending it."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q, TextField
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path

from accounts.models import User
from core.errors import NotAllowedError
from core.stale_forms import MergingForm
from tournaments.desk.pages import StaffRequest
from tournaments.events import terms
from tournaments.models import Entry, Event, Season
from tournaments.running.previews import fingerprint
from tournaments.seasons import editing, finals, scoring, table
from tournaments.staff import roles

_FIELDS_SHOWN, _PLACES_SHOWN = (6, 20, 60), (1, 2, 3, 4, 5, 6, 10, 20)
_HELP = {
    "points": "From first place down, such as 10, 7, 5, 3, 2, 1. Lower places earn none.",
    "formula": "In place of a list, so that a larger field earns more. “field - place + 1” gives a "
    "point for each player beaten, and one more. “10 * sqrt(field / place)” favours the top "
    "places. You can use + - * /, brackets, sqrt, ln, round, min and max.",
    "final": "An event in which its leaders get seats.",
}


class EventChoice(forms.ModelChoiceField[Event]):
    def label_from_instance(self, event: Event) -> str:
        return f"{event.name}, {terms.day(event):%d %b %Y}"


class SeasonForm(MergingForm[Season]):
    class Meta:
        help_texts, labels = _HELP, {"formula": "Or a formula"}
        field_classes = {"final": EventChoice}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        season = self.instance
        to_come = ~Q(status=Event.Status.RUNNING) & Q(ended_at=None, sit_and_go=False)
        choices = Event.objects.filter(to_come | Q(pk=season.final_id)).order_by("starts_at")
        self.fields["final"].queryset = choices  # type: ignore[attr-defined]
        locked = {"slug": "links to it may have been shared"} if season.pk else {}
        locked |= dict.fromkeys(editing.TERMS if season.ended_at else (), "the season has ended")
        for name, why in locked.items():
            self.fields[name].disabled, self.fields[name].help_text = True, f"Locked: {why}."

    def _checked(self, name: str, check: Callable[[str], object]) -> str:
        text: str = self.cleaned_data[name]
        try:
            if text:
                check(text)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
        return text

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())

    def clean_points(self) -> str:
        return self._checked("points", scoring.parse_list)

    def clean_formula(self) -> str:
        return self._checked("formula", scoring.check_formula)

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.errors:
            return data
        if bool(data["points"]) == bool(data["formula"]):
            self.add_error("points", "Give either points by place or a formula, and not both.")
        if data["final"] and not data["seats"]:
            self.add_error("seats", "Say how many leaders get a seat in the final.")
        elif data["seats"] and not data["final"]:
            self.add_error("final", "Choose the event that the seats are in.")
        elif data["final"] and data["seats"] > (room := terms.capacity(data["final"])):
            self.add_error("seats", f"The final has only {room:,} seats.")
        return data


def _may(request: HttpRequest, permission: str) -> bool:
    """A season spans events, so it is not for staff who are limited to some."""
    user = request.user
    return isinstance(user, User) and user.has_perm(permission) and roles.limit_of(user) is None


class SeasonAdmin(admin.ModelAdmin[Season]):
    form = SeasonForm
    list_display = ("name", "state", "final")
    list_select_related = ("final",)
    ordering = ("-pk",)
    actions = None
    formfield_overrides = {
        TextField: {"widget": forms.Textarea({"rows": 3, "class": "vLargeTextField"})}
    }
    fieldsets = (
        (None, {"fields": ("name", "slug", "description")}),
        ("Points", {"fields": ("points", "formula", "for_playing", "best")}),
        ("Seats in a final", {"fields": ("final", "seats")}),
    )

    @admin.display(description="Status", ordering="ended_at")
    def state(self, season: Season) -> str:
        return "Ended" if season.ended_at else "Under way"

    def view_on_site(self, season: Season) -> str:
        return season.get_absolute_url()

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "final":  # Without admin's links to add and change an event.
            return db_field.formfield(**kwargs)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_prepopulated_fields(self, request: HttpRequest, obj: Season | None = None) -> Any:
        return {} if obj else {"slug": ["name"]}

    def has_module_permission(self, request: HttpRequest) -> bool:
        return _may(request, roles.EDIT)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return _may(request, roles.CREATE)

    def has_view_permission(self, request: HttpRequest, obj: Season | None = None) -> bool:
        return self.has_change_permission(request, obj)

    def has_change_permission(self, request: HttpRequest, obj: Season | None = None) -> bool:
        """As with an event, not for somebody who plays in it."""
        own = Entry.objects.filter(user=request.user.pk, status__in=Entry.ACTIVE)
        plays = obj is not None and own.filter(event__season=obj).exists()
        return _may(request, roles.EDIT) and not plays

    def has_delete_permission(self, request: HttpRequest, obj: Season | None = None) -> bool:
        is_unused = obj is not None and not obj.events.exists()
        return is_unused and self.has_change_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: Season, form: Any, change: bool) -> None:
        editing.save(obj)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["show_save_and_add_another"] = context["show_save_and_continue"] = False
        if season := context["original"] and Season.objects.get(pk=context["original"].pk):
            context |= {"season": season, "fields_shown": _FIELDS_SHOWN}
            context["examples"] = _examples(season)
            context["events"] = season.events.order_by("-starts_at", "-pk")[:50]
        return super().render_change_form(request, context, *args, **kwargs)

    def response_post_save_add(self, request: HttpRequest, obj: Season) -> HttpResponseRedirect:
        return redirect("admin:tournaments_season_change", obj.pk)

    response_post_save_change = response_post_save_add

    def get_urls(self) -> list[URLPattern]:
        view: Any = self.end
        end = self.admin_site.admin_view(view)
        return [path("<int:pk>/end/", end, name="tournaments_season_end"), *super().get_urls()]

    def end(self, request: StaffRequest, pk: int) -> HttpResponse:
        season = get_object_or_404(Season, pk=pk)
        if not (
            request.user.has_perm(roles.DIRECT) and self.has_change_permission(request, season)
        ):
            raise PermissionDenied("Only a director who does not play in a season can end it.")
        try:
            effect = finals.effect_of_ending(season)
            if request.POST.get("seen") == fingerprint(effect):
                finals.end(pk, request.user, seen=request.POST["seen"])
                self.log_change(request, season, "Ended the season.")
                messages.success(request, f"{season} has ended.")
                return self.response_post_save_add(request, season)
        except NotAllowedError as error:
            messages.error(request, str(error))
            return self.response_post_save_add(request, season)
        context = self.admin_site.each_context(request) | {
            "title": f"End {season}",
            "season": season,
            "effect": effect,
            "seen": fingerprint(effect),
        }
        return render(request, "admin/tournaments/season/end.html", context)


def _examples(season: Season) -> list[tuple[int, list[object]]]:
    """By place, the points in each of a few fields."""

    def points(place: int, field: int) -> object:
        earned = scoring.points(table.scoring_of(season), place, field)
        return scoring.as_number(earned) if place <= field else ""

    return [(place, [points(place, field) for field in _FIELDS_SHOWN]) for place in _PLACES_SHOWN]
