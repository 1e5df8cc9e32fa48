"""Making a draft from an event file, and downloading an event as one."""

import json
from base64 import b64decode, b64encode
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import AdminSplitDateTime
from django.core.exceptions import PermissionDenied
from django.forms.utils import from_current_timezone
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header

from accounts.rendering import LongSelect
from accounts.zones import known_zones
from core.times import MomentField
from tournaments.desk.pages import StaffRequest
from tournaments.events import editing, files, terms
from tournaments.models import Event
from tournaments.running import timetable
from tournaments.staff import roles

MAX_PROBLEMS_SHOWN = 10


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Event file",
        required=False,
        widget=forms.FileInput({"accept": ".json,application/json"}),
        help_text=f"A .json file of up to {files.MAX_BYTES // 1024} KB. "
        "Any event’s Settings page can download one.",
    )
    starts_at = MomentField(
        label="Starts",
        required=False,
        widget=AdminSplitDateTime,
        help_text="Empty: as the file says. The file’s other times move with it.",
    )
    time_zone = forms.ChoiceField(
        required=False,
        choices=lambda: [
            ("", "The file’s, or else mine"),
            *((one, one) for one in sorted(known_zones())),
        ],
        widget=LongSelect,
    )
    # A browser forgets the chosen file, so one that lacks only its start comes back in the page.
    kept = ""
    event: Event

    def full_clean(self) -> None:
        self._own_zone = timezone.get_current_timezone_name()
        with timezone.override(UTC):  # The start's zone is known only once the file is read.
            super().full_clean()

    def clean(self) -> None:
        try:
            settings = self._read()
            if not self.errors:
                self.event = files.checked(self._timed(settings))
        except files.BadFileError as error:
            self.kept = ""
            for problem in error.problems[:MAX_PROBLEMS_SHOWN]:
                self.add_error("file", ": ".join(filter(None, problem)))

    def _read(self) -> dict[str, Any]:
        if upload := self.cleaned_data.get("file"):
            content = upload.read(files.MAX_BYTES + 1)
        elif "file" in self.errors:
            return {}
        else:
            try:
                content = b64decode(self.data.get("kept", ""))
            except ValueError:
                content = b""
        if not content:
            raise files.BadFileError([("", "Choose a file.")])
        with timezone.override(self.cleaned_data.get("time_zone") or self._own_zone):
            settings = files.parse(content)
        self.kept, self.kept_name = b64encode(content).decode(), settings["name"]
        return settings

    def _timed(self, settings: dict[str, Any]) -> Event:
        zone = self.cleaned_data["time_zone"] or settings.get("time_zone", self._own_zone)
        event = Event(**settings | {"time_zone": zone})
        if zone not in known_zones():
            return event
        if typed := self.cleaned_data["starts_at"]:
            self._move(event, typed)
        if event.starts_at is None and not event.sit_and_go:
            raise _about_the_start("The file has no start time. Choose one.")
        if event.starts_at and event.sit_and_go and typed:
            raise _about_the_start("A Sit & Go starts when it is full. Leave this empty.")
        if timetable.has_come(terms.closes_at(event)):
            raise _about_the_start("Registration would already be closed. Choose a later start.")
        return event

    def _move(self, event: Event, typed: datetime) -> None:
        if problems := editing.year_problems({"starts_at": typed}):
            raise _about_the_start(problems["starts_at"])
        try:
            with timezone.override(ZoneInfo(event.time_zone)):
                start = from_current_timezone(typed.replace(tzinfo=None)).astimezone(UTC)
        except forms.ValidationError as error:
            raise _about_the_start(error.messages[0]) from None
        editing.move_start(event, start)


def _about_the_start(why: str) -> forms.ValidationError:
    return forms.ValidationError({"starts_at": why})


def upload(request: StaffRequest) -> HttpResponse:
    if not roles.may_create(request.user):
        raise PermissionDenied("Only a director can create an event.")
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        form.event.director = request.user
        event = editing.save_new(form.event)
        messages.success(request, "The draft is saved. Check its plan and prizes, then publish it.")
        return redirect("admin:desk_plan", event.pk)
    context = admin.site.each_context(request) | {"title": "Upload an event file", "form": form}
    return render(request, "admin/tournaments/event/upload.html", context)


def download(request: StaffRequest, event: Event) -> HttpResponse:
    text = json.dumps(files.write(event), indent=2, ensure_ascii=False) + "\n"
    disposition = content_disposition_header(True, f"{event.slug}.json") or ""
    return HttpResponse(text, "application/json", headers={"Content-Disposition": disposition})
