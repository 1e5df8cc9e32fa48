"""The venue's page in admin. There is one venue, so its list leads straight to its form."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.html import format_html

from core.stale_forms import MergingForm
from venue import files, palette, profile
from venue.logos import LogoField
from venue.models import ONLY_ROW, Venue

MOST_SPONSORS, SPONSOR_LENGTH = 6, 100


class VenueForm(MergingForm[Venue]):
    new_logo = LogoField()
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)
    standard_colour = forms.BooleanField(label="Go back to the standard green", required=False)

    class Meta:
        widgets = {
            "colour": forms.ColorInput,
            "sponsors": forms.Textarea({"rows": 4, "class": "vLargeTextField"}),
        }
        help_texts = {
            "name": "In place of “Cutcard”, on every page, sheet and letter.",
            "colour": "Any colour will do. Text gets a shade of it that is easy to read.",
            "sponsors": f"Up to {MOST_SPONSORS} lines, such as “With thanks to Mill Lane Brewery”. "
            "They are on every page, the big screen, sheets, slips and mail.",
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["colour"] = self.instance.colour or palette.STANDARD  # It cannot be empty.

    def clean_sponsors(self) -> str:
        lines = [
            line.strip() for line in self.cleaned_data["sponsors"].splitlines() if line.strip()
        ]
        if len(lines) > MOST_SPONSORS:
            raise forms.ValidationError(
                f"That is {len(lines)} lines. There is room for {MOST_SPONSORS}."
            )
        for number, line in enumerate(lines, 1):
            if len(line) > SPONSOR_LENGTH:
                raise forms.ValidationError(
                    f"Line {number} has {len(line)} characters. There is room for {SPONSOR_LENGTH}."
                )
        return "\n".join(lines)

    def clean(self) -> dict[str, Any]:
        cleaned = super().clean()
        if cleaned.get("standard_colour") or cleaned.get("colour", "").lower() == palette.STANDARD:
            cleaned["colour"] = ""
        return cleaned

    def full_clean(self) -> None:
        super().full_clean()
        if self.errors and self.cleaned_data.get("new_logo"):
            self.add_error("new_logo", "Choose the logo again: a browser does not keep it.")


@admin.register(Venue)
class VenueAdmin(admin.ModelAdmin[Venue]):
    form = VenueForm
    readonly_fields = ("present_logo",)

    def get_fields(self, request: HttpRequest, obj: Venue | None = None) -> Any:
        has_logo, has_colour = bool(obj and obj.logo_digest), bool(obj and obj.colour)
        return [
            "name",
            *(["present_logo", "new_logo", "remove_logo"] if has_logo else ["new_logo"]),
            *(["colour", "standard_colour"] if has_colour else ["colour"]),
            "sponsors",
        ]

    @admin.display(description="Logo")
    def present_logo(self, venue: Venue) -> str:
        address = files.url(files.LOGO, profile.stored())
        return format_html('<img class="venue-logo" src="{}" alt="The present logo">', address)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Venue | None = None) -> bool:
        return False

    def has_view_permission(self, request: HttpRequest, obj: Venue | None = None) -> bool:
        return self.has_change_permission(request)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied("Your role does not include this.")
        return redirect("admin:venue_venue_change", ONLY_ROW)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Venue:
        venue = Venue.load()
        venue.id = ONLY_ROW
        return venue

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *more: Any, **named: Any
    ) -> HttpResponse:
        context |= {"title": "Your venue", "subtitle": None, "show_save_and_continue": False}
        return super().render_change_form(request, context, *more, **named)

    def save_model(self, request: HttpRequest, obj: Venue, form: Any, change: bool) -> None:
        if form.cleaned_data["new_logo"] or form.cleaned_data["remove_logo"]:
            obj.logo = form.cleaned_data["new_logo"] or b""
        # Not the currency, which somebody else may be choosing at this moment.
        obj.save(
            update_fields=None if obj._state.adding else ["name", "logo", "colour", "sponsors"]
        )

    def response_change(self, request: HttpRequest, obj: Venue) -> HttpResponseRedirect:
        messages.success(request, "Saved. Pages, sheets and mail now have this look.")
        return redirect("admin:venue_venue_change", ONLY_ROW)
