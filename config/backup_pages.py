"""Admin's Backups page, for superusers."""

import asyncio
from collections.abc import AsyncIterator, Callable
from functools import wraps
from typing import IO, Any

from allauth.account.decorators import reauthentication_required
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.http import content_disposition_header

from accounts import member_records
from config import backups, dumping
from core.serving import gate
from tournaments.desk.pages import StaffRequest, for_staff, show_site_page
from tournaments.models import Entry

CHUNK_BYTES = 256 * 1024
GONE = "That backup is no longer kept."


def _for_superusers(view: Callable[..., Any]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: StaffRequest, **arguments: str) -> Any:
        if not request.user.is_superuser:
            raise PermissionDenied("Only a superuser can make or download a backup.")
        return view(request, **arguments)

    return for_staff(checked)


def _objection(request: StaffRequest) -> str:
    entries = request.user.entries.filter(status__in=Entry.ACTIVE, event__ended_at=None)
    if entry := entries.first():
        return (
            f"You play in {entry.event}, and a backup holds the seeds of its cards. "
            "You can download one once it has ended."
        )
    return ""


def _show(request: StaffRequest) -> HttpResponse:
    is_being_made = backups.is_being_made()
    response = show_site_page(
        request,
        "backups",
        "Backups",
        backups=backups.kept(),
        folder=backups.folder(),
        is_being_made=is_being_made,
        obstacle=dumping.obstacle(),
        failure=backups.last_failure(),
        objection=_objection(request),
        daily_kept=settings.CUTCARD_DAILY_BACKUPS,
        manual_kept=backups.MANUAL_KEPT,
        is_sqlite=dumping.is_sqlite(),
    )
    if is_being_made:
        response["Refresh"] = f"3; url={reverse('admin:backups')}"
    return response


def page(request: StaffRequest) -> HttpResponse:
    if request.method != "POST":
        return _show(request)
    gate.step_aside()
    try:
        backups.make(backups.MANUAL)
        messages.success(request, "The backup is made. Download it, and keep it somewhere else.")
    except backups.BusyError:
        pass  # The page says so, and reloads until it is there.
    except dumping.BackupError as error:
        if str(error) not in (backups.last_failure(), dumping.obstacle()):  # The page has those.
            messages.error(request, f"No backup was made. {error}")
    return redirect("admin:backups")


def _named(name: str) -> backups.Backup | None:
    return next((one for one in backups.kept() if one.path.name == name), None)


@reauthentication_required  # type: ignore[untyped-decorator]
def fetch(request: StaffRequest, name: str) -> HttpResponse:
    """A page that starts the download. Without it, they would be left at the password prompt."""
    if problem := _objection(request) or ("" if _named(name) else GONE):
        messages.error(request, problem)
        return redirect("admin:backups")
    messages.success(request, "Your download is starting.")
    response = _show(request)
    response["Refresh"] = f"0; url={reverse('admin:backup_file', args=[name])}"
    return response


@reauthentication_required  # type: ignore[untyped-decorator]
def download(request: StaffRequest, name: str) -> HttpResponseBase:
    if problem := _objection(request):
        raise PermissionDenied(problem)
    try:
        backup = _named(name)
        file = backup.path.open("rb") if backup else None
    except FileNotFoundError:
        file = None
    if backup is None or file is None:
        messages.error(request, GONE)
        return redirect("admin:backups")
    member_records.record(None, request.user, f"Downloaded the backup {name}")
    headers = {
        "Content-Disposition": content_disposition_header(True, name) or "",
        "Content-Length": str(backup.size),
    }
    return StreamingHttpResponse(_chunks(file), "application/octet-stream", headers=headers)


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    """So that a file of any size holds neither memory, a page thread nor the event loop."""
    with file:
        while chunk := await asyncio.to_thread(file.read, CHUNK_BYTES):
            yield chunk


URLS = [
    path("backups/", _for_superusers(page), name="backups"),
    path("backups/<str:name>/", _for_superusers(fetch), name="backup"),
    path("backups/<str:name>/file/", _for_superusers(download), name="backup_file"),
]
