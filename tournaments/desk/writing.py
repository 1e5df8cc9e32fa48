"""The page on which a director writes to the entrants."""

import uuid
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from core.errors import NotAllowedError
from tournaments.desk.pages import StaffRequest, show
from tournaments.models import Event, Notice
from tournaments.outbox import notices
from tournaments.running import previews

NOTICES_SHOWN = 40


class NoticeForm(forms.ModelForm[Notice]):
    audience = forms.ChoiceField(label="To")

    class Meta:
        model = Notice
        fields = ("audience", "subject", "text", "takes_replies")
        labels = {"text": "Message", "takes_replies": "Replies come to me"}
        help_texts = {
            "text": "Plain text, up to 4,000 characters. A greeting, your name and a link to the "
            "event are added.",
            "takes_replies": "They then see your email address.",
        }
        widgets = {"text": forms.Textarea({"rows": 8})}

    def __init__(self, data: Any, notice: Notice) -> None:
        if data:  # A browser counts a line break as one character, and sends it as two.
            data = data.copy()
            data["text"] = data.get("text", "").replace("\r\n", "\n")
        super().__init__(data, instance=notice)
        self.fields["audience"].choices = notices.audiences(notice.event).items()  # type: ignore[attr-defined]

    def clean_subject(self) -> str:
        return " ".join(self.cleaned_data["subject"].split())

    @property
    def fingerprint(self) -> str:
        return previews.fingerprint(map(repr, self.cleaned_data.values()))


def write(request: StaffRequest, event: Event) -> HttpResponse:
    """Only what has been previewed is sent. An edit leads to another preview."""
    form = NoticeForm(request.POST or None, Notice(event=event, by=request.user))
    is_edited = False
    if form.is_valid() and "send" in request.POST:
        is_edited = request.POST.get("seen") != form.fingerprint
        if not is_edited and _send(request, form):
            return redirect("admin:desk_write", event.pk)
    return show(
        *(request, event, "write", "Write to the players"),
        form=form,
        preview=notices.preview(form.instance) if form.is_valid() else None,
        token=uuid.uuid4(),
        is_edited=is_edited,
        has_no_server=settings.EMAIL_BACKEND.endswith("filebased.EmailBackend"),
        earlier=notices.with_progress(event)[:NOTICES_SHOWN],
    )


def _send(request: StaffRequest, form: NoticeForm) -> bool:
    try:
        token = uuid.UUID(request.POST.get("token", ""))
    except ValueError:
        return False
    try:
        count = notices.send(form.instance, token)
    except NotAllowedError as error:
        form.add_error(None, str(error))
        return False
    if count is None:
        messages.info(request, "That message is already on its way. It is not sent twice.")
    else:
        people = "person" if count == 1 else "people"
        messages.success(request, f"Your message is on its way to {count:,} {people}.")
    return True
