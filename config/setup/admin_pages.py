"""Admin's home, and the pages of set-up that it leads to."""

from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.pages import posted, signed_in, submit
from config.setup import mail_trial, missing, regional
from config.setup.forms import MailTestForm, RegionalForm
from core import signpost, site_address
from tournaments.desk import day
from tournaments.desk.pages import show_site_page
from tournaments.staff import jobs

_SIGNING_IN = ("account", "auth", "mfa")


def _check_administrator(request: HttpRequest) -> None:
    if not signed_in(request).is_superuser:
        raise PermissionDenied("Only a superuser sets the site up.")


def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    return show_site_page(
        request,
        "home",
        "Your day",
        day=day.of(user),
        manages_staff=bool(jobs.offered_by(user)),
        records=_records(request),
        missing=missing.for_user(user),
        address=None if site_address.is_local() else signpost.to(f"{settings.CUTCARD_SITE_URL}/"),
    )


def _records(request: HttpRequest) -> dict[str, list[dict[str, Any]]]:
    """Admin's own lists, by heading. Libraries' come last, under one that says what they hold."""
    found: dict[str, list[dict[str, Any]]] = {}
    listed = admin.site.get_app_list(request)
    for app in sorted(listed, key=lambda app: app["app_label"] in _SIGNING_IN):
        heading = "Signing in" if app["app_label"] in _SIGNING_IN else app["name"]
        found.setdefault(heading, []).extend(one for one in app["models"] if one["admin_url"])
    return found


def regional_page(request: HttpRequest) -> HttpResponse:
    _check_administrator(request)
    form = RegionalForm(posted(request))
    if submit(form, regional.choose):
        money, zone = form.cleaned_data["currency"], form.cleaned_data["time_zone"]
        messages.success(request, f"Saved: {regional.currency_name(money)}, and {zone} time.")
        return redirect("admin:index")
    return show_site_page(request, "setup/regional", "Currency and time zone", form=form)


def mail_page(request: HttpRequest) -> HttpResponse:
    _check_administrator(request)
    user = signed_in(request)
    form = MailTestForm(posted(request), initial={"to": user.email})
    if submit(form, lambda to: mail_trial.send(to, by=user)):
        taken = f"The mail server took a message for {form.cleaned_data['to']}."
        messages.success(request, f"{taken} If it does not arrive, look in the spam folder.")
        return redirect("setup:mail")
    return show_site_page(
        request,
        "setup/mail",
        "Mail",
        form=form,
        server=mail_trial.server(),
        sender=settings.DEFAULT_FROM_EMAIL,
        folder=settings.EMAIL_FILE_PATH,
    )
