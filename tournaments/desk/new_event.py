"""New event: the gallery of templates, starting from one, and saving an event as one."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path

from accounts.pages import posted
from bracket.planning.plans import PlanError
from core.errors import NotAllowedError
from tournaments.desk.pages import StaffRequest, for_staff, show, show_site_page
from tournaments.desk.template_form import TemplateForm
from tournaments.events import files, structure, terms
from tournaments.events.templates import gallery, starting
from tournaments.models import Event
from tournaments.staff import roles

USUAL_TABLES = 4


def _check_access(request: StaffRequest) -> None:
    if not roles.may_create(request.user):
        raise PermissionDenied("Only a director can create an event.")


def choose(request: StaffRequest) -> HttpResponse:
    _check_access(request)
    shelves = {
        "Your templates": gallery.saved(),
        "A plain tournament, in a room or online": gallery.shipped("formats"),
        "An evening in a room": gallery.shipped("evenings"),
    }
    return show_site_page(request, "new_event/gallery", "New event", shelves=shelves.items())


def _gone(request: StaffRequest) -> HttpResponse:
    messages.warning(request, "That template is not in the gallery any more.")
    return redirect("admin:desk_new_event")


def start(request: StaffRequest, key: str) -> HttpResponse:
    _check_access(request)
    if (template := gallery.find(key)) is None:
        return _gone(request)
    form = TemplateForm(posted(request), template)
    if form.is_valid():
        try:
            publish = "draft" not in request.POST
            return _go_on(request, starting.start(form.event, by=request.user, publish=publish))
        except NotAllowedError as error:
            form.add_error(None, str(error))
    context = {"form": form, "chosen": template} | _outline(template)
    return show_site_page(request, "new_event/start", template.name, **context)


def _go_on(request: StaffRequest, event: Event) -> HttpResponse:
    if event.status == Event.Status.DRAFT:
        messages.success(request, "The draft is saved. Check its plan and prizes, then publish it.")
        return redirect("admin:desk_plan", event.pk)
    if event.dealing.has_desk and event.status == Event.Status.OPEN:
        messages.success(request, f"{event} is published. Sell the first seat.")
        return redirect("admin:desk_sell", event.pk)
    messages.success(request, f"{event} is published. Players enter on its public page.")
    return redirect("admin:desk_control", event.pk)


def _outline(template: gallery.Template) -> dict[str, Any]:
    """Nothing if it no longer works: publishing then says why."""
    with suppress(files.BadFileError, PlanError):
        event = Event(**files.read(template.file))
        usual = event.capacity or USUAL_TABLES * structure.rules(event).table_size
        field = max(event.expected_entries or usual, terms.least_field(event))
        plan = terms.plan(event, field)
        return {"example": event, "field": field, "plan": plan, "least": terms.least_field(event)}
    return {}


def remove(request: StaffRequest, key: str) -> HttpResponse:
    _check_access(request)
    template = gallery.find(key)
    if template is None or not template.is_saved:
        return _gone(request)
    if request.method != "POST":
        return show_site_page(request, "new_event/remove", "Remove a template", chosen=template)
    gallery.remove(template)
    messages.success(request, f"The template {template.name} is removed.")
    return redirect("admin:desk_new_event")


class SavingForm(forms.Form):
    name = forms.CharField(label="Name in the gallery", max_length=100)
    summary = forms.CharField(
        label="Describe it in a sentence", max_length=200, widget=forms.Textarea({"rows": 5})
    )

    def clean(self) -> dict[str, str]:
        return {name: " ".join(text.split()) for name, text in self.cleaned_data.items()}


def save(request: StaffRequest, event: Event) -> HttpResponse:
    sentence = " ".join(event.description.split())
    if not 0 < len(sentence) <= 200:
        where = "in a room" if event.dealing.has_desk else "online"
        sentence = f"{event.get_format_display()}, played {where}."
    form = SavingForm(posted(request), initial={"name": event.name, "summary": sentence})
    is_taken = False
    if form.is_valid():
        try:
            gallery.save(event, **form.cleaned_data, replace="replace" in request.POST)
            messages.success(request, "The template is saved.")
            return redirect("admin:desk_new_event")
        except NotAllowedError as error:
            is_taken = isinstance(error, gallery.NameTakenError)
            form.add_error("name" if is_taken else None, str(error))
    return show(request, event, "save_template", "Save as a template", form=form, is_taken=is_taken)


URLS = [
    path("new/", for_staff(choose), name="desk_new_event"),
    path("new/<slug:key>/", for_staff(start), name="desk_from_template"),
    path("new/<slug:key>/remove/", for_staff(remove), name="desk_remove_template"),
]
