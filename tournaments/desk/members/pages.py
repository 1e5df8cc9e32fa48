"""Finding a member, their record, and merging two."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from accounts import finding, member_records, standing
from accounts.models import User
from accounts.pages import posted
from core.errors import AlreadyDoneError, NotAllowedError
from core.paging import KeysFirst
from core.spreadsheets import csv_response
from tournaments.desk.members.forms import ExclusionForm, MemberForm
from tournaments.desk.pages import StaffRequest, show_site_page
from tournaments.members import merging, previews, visits, winnings
from tournaments.models import Entry
from tournaments.money import owing
from tournaments.staff import roles

PAGE_SIZE = 25
SHOWN_CHANGES = 20


def _show(request: StaffRequest, template: str, title: str, **context: Any) -> HttpResponse:
    return show_site_page(request, f"members/{template}", title, **context)


def _person(key: int) -> User:
    return get_object_or_404(User.objects.exclude(kind=User.Kind.BOT), pk=key)


def _to(member_id: int) -> HttpResponse:
    return redirect("admin:accounts_member_change", member_id)


def find(request: StaffRequest) -> HttpResponse:
    words = finding.clean_words(request.GET.get("q", ""))
    found = finding.search(words) if words else finding.people().order_by("-pk")
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    years = winnings.years() if roles.limit_of(request.user) is None else []
    context = {"page": page, "found": visits.of(list(page)), "years": years}
    return _show(request, "find", "Members", words=words, **context)


def record(request: StaffRequest, member_id: int) -> HttpResponse:
    member = _person(member_id)
    if member.merged_into_id:
        unsaved = " Nothing was saved." * (request.method == "POST")
        messages.warning(request, f"That record has been merged into this one.{unsaved}")
        return _to(member.merged_into_id)
    action = request.POST.get("action")
    form = MemberForm(request.POST if action == "save" else None, member, request.user)
    try:
        if action in ("check_id", "undo_check"):
            member_records.set_id_checked(member, action == "check_id", by=request.user)
            return _to(member.pk)
        if form.is_valid():
            member_records.change(member, form.changes(), by=request.user)
            messages.success(request, "Their details are saved.")
            return _to(member.pk)
    except NotAllowedError as error:
        messages.error(request, str(error))
    records = [member.pk, *member.duplicates.values_list("pk", flat=True)]
    entries = Entry.objects.filter(user__in=records).order_by("-joined_at", "-pk")
    if (limit := roles.limit_of(request.user)) is not None:
        entries = entries.filter(event__in=limit)
    page = KeysFirst(entries, Entry.objects.select_related("event")).page(
        PAGE_SIZE, request.GET.get("page")
    )
    return _show(
        request,
        "record",
        member.desk_name,
        member=member,
        form=form,
        page=page,
        entries=[(one, owing.of(one) if one.event.dealing.has_desk else None) for one in page],
        lookalikes=[] if member.closed_at else visits.of(finding.lookalikes(member)),
        changes=member_records.history(member)[:SHOWN_CHANGES],
    )


def exclude(request: StaffRequest, member_id: int) -> HttpResponse:
    member, form = _person(member_id), ExclusionForm(posted(request))
    if form.is_valid():
        try:
            member_records.exclude(member, form.cleaned_data["days"], by=request.user)
        except NotAllowedError as error:
            messages.error(request, str(error))
        return _to(member.pk)
    if not member.is_walk_in or member.closed_at:
        return _to(member.pk)
    context = {"member": member, "form": form, "effects": standing.what_barring_does(member)}
    return _show(request, "exclude", f"Self-exclusion: {member.desk_name}", **context)


def choose_duplicate(request: StaffRequest, member_id: int) -> HttpResponse:
    member, words = _person(member_id), finding.clean_words(request.GET.get("q", ""))
    found = finding.search(words).exclude(pk=member.pk)[:PAGE_SIZE]
    others = visits.of(list(found) if words else finding.lookalikes(member))
    title = f"Find a duplicate of {member.desk_name}"
    return _show(request, "choose", title, member=member, words=words, found=others)


def merge(request: StaffRequest, member_id: int, duplicate_id: int) -> HttpResponse:
    kept, duplicate = _person(member_id), _person(duplicate_id)
    if request.method == "POST":
        try:
            merging.merge(kept.pk, duplicate.pk, seal=request.POST.get("seal", ""), by=request.user)
            messages.success(request, "The two records are now one.")
        except AlreadyDoneError as error:
            messages.warning(request, str(error))
        except NotAllowedError as error:
            messages.error(request, str(error))
            return redirect(request.path)
        return _to(kept.pk)
    if duplicate.merged_into_id == kept.pk:
        return _to(kept.pk)
    if kept.is_walk_in and not duplicate.is_walk_in:
        return redirect("admin:accounts_member_merge", duplicate.pk, kept.pk)
    preview = previews.of(kept, duplicate, request.user)
    columns = [kept, duplicate] + [preview.merged] * (preview.merged is not kept)
    context = {"member": kept, "preview": preview, "columns": columns}
    return _show(request, "merge", "Merge two records", **context)


def winnings_csv(request: StaffRequest) -> HttpResponse:
    if roles.limit_of(request.user) is not None:
        raise PermissionDenied("Your role does not include every event.")
    year = request.GET.get("year", "")
    if not (year.isdecimal() and len(year) == 4 and 1900 < int(year) < 3000):
        raise Http404("No year was named.")
    return csv_response(f"winnings-{int(year)}.csv", winnings.as_rows(int(year), request.user))
