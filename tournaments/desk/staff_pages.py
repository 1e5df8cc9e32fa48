"""The Staff page: inviting people, changing their jobs and taking their access away."""

from hashlib import sha256
from typing import Any

from allauth.mfa.utils import is_mfa_enabled
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.contenttypes.views import shortcut
from django.core.exceptions import PermissionDenied
from django.db.models import F, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.formats import date_format
from django.utils.html import format_html

from accounts import by_name
from accounts.models import User
from accounts.pages import posted
from core import entropy, signpost, site_address
from core.errors import NotAllowedError
from tournaments.desk.pages import StaffRequest, for_staff, show_site_page
from tournaments.models import Event
from tournaments.staff import jobs, links, roles

MOST_EVENTS_OFFERED = 100


class JobForm(forms.Form):
    job = forms.ChoiceField(widget=forms.RadioSelect)
    event = forms.ChoiceField(label="Where", required=False)

    def __init__(self, data: Any, by: User, *, job: str = "", event_id: int | None = None) -> None:
        offered = jobs.offered_by(by)
        wanted = Q(ended_at=None, sit_and_go=False) | Q(pk=event_id)
        soonest = Event.objects.filter(wanted).order_by(F("starts_at").asc(nulls_last=True), "pk")
        self.events = {
            str(one.pk): one
            for one in soonest[:MOST_EVENTS_OFFERED]
            if one.dealing.has_desk or one.pk == event_id
        }
        super().__init__(data, initial={"job": job, "event": event_id})
        fields: Any = self.fields
        fields["job"].choices = [
            (one.title, format_html("<span><strong>{}</strong> {}</span>", one.title, one.summary))
            for one in offered
        ]
        fields["job"].error_messages["invalid_choice"] = "You cannot give that job."
        fields["event"].choices = [
            *((key, f"Only {_with_its_day(one)}") for key, one in self.events.items()),
            ("", "Every event"),
        ]
        fields["event"].error_messages["invalid_choice"] = "That event is over. Choose another."
        fields["event"].widget.attrs["data-shown-if"] = "|".join(
            f"job={one.title}" for one in offered if one.is_at_the_desk
        )

    def chosen(self) -> tuple[jobs.Job, Event | None]:
        job = jobs.JOBS[self.cleaned_data["job"]]
        return job, self.events.get(self.cleaned_data["event"]) if job.is_at_the_desk else None


def _with_its_day(event: Event) -> str:
    if event.starts_at is None:
        return event.name
    return f"{event.name}, {date_format(event.starts_at.astimezone(event.zone), 'D j M')}"


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 18 else None


def _check_access(request: StaffRequest) -> None:
    if not jobs.offered_by(request.user):
        raise PermissionDenied("Only a director or a superuser can manage staff.")


def _link_key(request: StaffRequest, *purpose: object) -> str:
    """The same for a second press, and another if the page is used again for something else."""
    page = request.POST.get("key") or entropy.new_seed()
    return sha256(repr((page, purpose)).encode()).hexdigest()[:32]


def _row(person: User, by: User) -> dict[str, Any]:
    post = jobs.post_of(person)
    events = Event.objects.filter(pk__in=post.limit or ()).order_by("starts_at")
    return {
        "person": person,
        "post": post,
        "job": " and ".join(sorted(post.titles)) or "No job",
        "where": "Every event" if post.limit is None else "; ".join(map(_with_its_day, events)),
        "has_two_factor": is_mfa_enabled(person),
        "may_manage": jobs.may_manage(by, person),
    }


def staff(request: StaffRequest) -> HttpResponse:
    _check_access(request)
    by, withdrawn = request.user, _number(request.POST.get("withdraw", ""))
    data = None if withdrawn else posted(request)
    asked = _number(request.GET.get("event", ""))
    form = JobForm(data, by, job=jobs.SCOREKEEPER.title, event_id=asked)
    form.initial["event"] = asked or next(iter(form.events), "")
    try:
        if withdrawn:
            links.withdraw(withdrawn, by=by)
            messages.success(request, "That link no longer works.")
            return redirect("admin:staff")
        if form.is_valid():
            job, event = form.chosen()
            key = _link_key(request, job.title, event and event.pk)
            links.invite(job, event, by=by, key=key)
            return redirect("admin:staff_link", key)
    except NotAllowedError as error:
        messages.error(request, str(error))
    people = User.objects.filter(is_staff=True).order_by("name_key")
    waiting = links.open_links().select_related("by", "event", "person").order_by("pk")
    return show_site_page(
        request,
        "staff/list",
        "Staff",
        form=form,
        key=entropy.new_seed(),
        rows=[_row(person, by) for person in people],
        waiting=[(one, links.may_withdraw(by, one)) for one in waiting],
    )


def link(request: StaffRequest, key: str) -> HttpResponse:
    _check_access(request)
    token = links.token_for(request.user, key)
    if (found := links.find(token)) is None:
        raise Http404("Only its maker can see a link.")
    try:
        links.check_works(found)
        sign, refusal = signpost.to(links.address(token)), ""
    except NotAllowedError as error:
        sign, refusal = None, str(error)
    return show_site_page(
        request,
        "staff/link",
        f"Invite a {found.job.lower()}" if found.job else f"A new password for {found.person}",
        link=found,
        signpost=sign,
        refusal=refusal,
        for_a_room=settings.START_COMMAND.for_a_room,
        is_local=site_address.is_local(),
    )


def person(request: StaffRequest, user_id: int) -> HttpResponse:
    _check_access(request)
    who, by = get_object_or_404(User, pk=user_id), request.user
    if not who.is_staff:
        messages.warning(request, "That person is not on the staff any more.")
        return redirect("admin:staff")
    if not jobs.may_manage(by, who):
        raise PermissionDenied(f"Only a superuser can change what {who} may do.")
    row, action = _row(who, by), request.POST.get("action")
    job, limit = min(row["post"].titles, default=""), row["post"].limit
    data = request.POST if action == "change" else None
    form = JobForm(data, by, job=job, event_id=max(limit or (), default=None))
    try:
        if action == "password":
            key = _link_key(request, who.pk)
            links.offer_password(who, by=by, key=key)
            return redirect("admin:staff_link", key)
        if action == "remove":
            jobs.remove(who, by=by)
            return _done(request, who, f"{who} has no access now, and is signed out everywhere.")
        if form.is_valid():
            signed_out = jobs.change(who, *form.chosen(), by=by)
            return _done(
                request, who, "The job is saved." + " They must sign in again." * signed_out
            )
    except NotAllowedError as error:
        messages.error(request, str(error))
    context = {"form": form, "key": entropy.new_seed(), "by_name": by_name.signs_in_by_name(who)}
    return show_site_page(request, "staff/person", who.name, **row, **context)


def _done(request: StaffRequest, who: User, news: str) -> HttpResponse:
    if who == request.user and not User.objects.get(pk=who.pk).is_superuser:
        logout(request)  # Their session is gone, and could not be saved again.
    messages.success(request, news)
    return redirect("admin:staff" if request.user.is_authenticated else "account_login")


def my_job(request: StaffRequest) -> HttpResponse:
    """The desk of the one event that they are here for, if there is just one."""
    theirs, user = roles.events_for(request.user), request.user
    if asked := _number(request.GET.get("event", "")):
        theirs = theirs.filter(pk=asked)
    elif roles.limit_of(user) is None:
        theirs = theirs.exclude(status=Event.Status.DRAFT)
    found = list(theirs.filter(ended_at=None)[:2])
    if len(found) != 1 or user.has_perm(roles.DIRECT) or roles.plays_in(user, found[0]):
        return redirect("admin:index")
    sells = user.has_perm(roles.WORK_DESK) and found[0].dealing.has_desk
    return redirect("admin:desk_sell" if sells else "admin:desk", found[0].pk)


def view_on_site(request: StaffRequest, **keys: str) -> HttpResponse:
    """Admin's own checks no right, and would give away the address of any event or table."""
    if roles.limit_of(request.user) is not None:
        raise PermissionDenied("Your role does not include every event.")
    return shortcut(request, **keys)


URLS = [
    path("r/<path:content_type_id>/<path:object_id>/", for_staff(view_on_site)),
    path("staff/", for_staff(staff), name="staff"),
    path("staff/<int:user_id>/", for_staff(person), name="staff_person"),
    path("staff/links/<slug:key>/", for_staff(link), name="staff_link"),
    path("my-job/", for_staff(my_job), name="my_job"),
]
