"""Where a staff link leads: accepting an invitation, or choosing a new password."""

from contextlib import suppress
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.cache import never_cache

from accounts import by_name, names
from accounts.models import User
from accounts.pages import posted
from accounts.profiles import is_name_free
from core.errors import NotAllowedError
from tournaments.models import StaffLink
from tournaments.staff import jobs, links
from wallet.money import is_play_money


class JoinForm(forms.Form):
    name = forms.CharField(
        label="Your name",
        max_length=names.MAX_LENGTH,
        help_text="You will sign in with this. No email address is needed.",
        widget=forms.TextInput({"autocomplete": "username", "dir": "auto"}),
    )
    password = forms.CharField(
        label="Choose a password",
        strip=False,
        max_length=200,
        help_text="At least 8 characters, and not a common one.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    def __init__(self, data: Any, link: StaffLink) -> None:
        super().__init__(data, initial={"name": link.person and link.person.name})
        self.fields["name"].disabled = not link.job
        if not link.job:
            self.fields["name"].help_text = "You sign in with this."

    def clean_name(self) -> str:
        name = names.clean_name(self.cleaned_data["name"])
        if not (self.fields["name"].disabled or is_name_free(name)):
            raise forms.ValidationError(
                "That name is taken. Add your surname or, if the account is yours, sign in below."
            )
        return name

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password, User(name=self.cleaned_data.get("name", "")))
        return password


@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(token)
    if link is None:
        return _refuse(request, "This link is not one of ours. Check that it is whole.", 404)
    try:
        links.check_works(link)
        if "sign_out" in request.POST:
            logout(request)
            return redirect(request.path)
        if link.job and isinstance(request.user, User):
            return _for_an_account(request, link, request.user)
        return _with_a_password(request, link)
    except links.UsedError as error:
        return _again(request, links.find(token) or link) or _refuse(request, str(error), 410)
    except NotAllowedError as error:
        return _refuse(request, str(error), 410)


def _refuse(request: HttpRequest, why: str, status: int) -> HttpResponse:
    return render(request, "tournaments/join.html", {"refusal": why}, status=status)


def _show(request: HttpRequest, link: StaffLink, **context: Any) -> HttpResponse:
    context |= {"link": link, "job": jobs.JOBS.get(link.job)}
    return render(request, "tournaments/join.html", context)


def _for_an_account(request: HttpRequest, link: StaffLink, user: User) -> HttpResponse:
    objection = links.objection(link, user)
    if "accept" in request.POST and not objection:
        links.accept(link, user)
        return redirect(_first_page(link))
    old, new = jobs.post_of(user), jobs.on_accepting(user, jobs.JOBS[link.job], link.event)
    replaces = "" if new.includes(old) else " and ".join(sorted(old.titles))
    return _show(request, link, objection=objection, replaces=replaces)


def _with_a_password(request: HttpRequest, link: StaffLink) -> HttpResponse:
    # A page that was opened while signed in has no name or password to complain of.
    form = JoinForm(None if "accept" in request.POST else posted(request), link)
    if not form.is_valid():
        links.check_works(StaffLink.objects.filter(pk=link.pk).first() or link)
        return _show(request, link, form=form)
    if not link.job:
        user = links.choose_password(link, form.cleaned_data["password"])
    else:
        try:
            user = links.join(link, **form.cleaned_data)
        except links.NameTakenError as error:
            form.add_error("name", str(error))
            return _show(request, link, form=form)
    return _sign_in(request, link, user)


def _again(request: HttpRequest, link: StaffLink) -> HttpResponse | None:
    """After a double tap, the browser has dropped the answer that signed them in."""
    person = link.person
    if request.user == person:
        return redirect(_first_page(link))
    password = request.POST.get("password")
    if person and password and by_name.signs_in_by_name(person):
        with suppress(forms.ValidationError):  # Too many tries.
            adapter = get_adapter(request)
            if adapter.authenticate(request, username=person.name_key, password=password):
                return _sign_in(request, link, person)
    return None


def _sign_in(request: HttpRequest, link: StaffLink, user: User) -> HttpResponse:
    """By the usual steps, so a second factor is still asked for."""
    if request.user.is_authenticated:
        logout(request)
    response: HttpResponse = perform_login(request, user, redirect_url=_first_page(link))
    if link.job:
        advice = format_html("Welcome. Next time, sign in as <bdi>{}</bdi>.", user.name)
        if jobs.JOBS[link.job].handles_money and not is_play_money():
            advice += format_html(
                ' You will handle money, so turn on <a href="{}">two-factor sign-in</a>.',
                reverse("mfa_index"),
            )
        messages.success(request, advice)
    return response


def _first_page(link: StaffLink) -> str:
    return reverse("admin:my_job") + (f"?event={link.event_id}" if link.event_id else "")
