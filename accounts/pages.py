"""What views for signed-in people and staff have in common."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from core.errors import NotAllowedError


def signed_in(request: HttpRequest) -> User:
    """The user of a view that requires sign-in."""
    assert isinstance(request.user, User)
    return request.user


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def submit(form: forms.Form, act: Callable[..., object]) -> bool:
    """Call `act` with a valid form's values. A refusal becomes the form's error."""
    if not form.is_valid():
        return False
    try:
        act(**form.cleaned_data)
    except NotAllowedError as error:
        form.add_error(None, str(error))
        return False
    return True


def staff_form(
    request: HttpRequest, model_admin: "admin.ModelAdmin[Any]", title: str, **page: object
) -> HttpResponse:
    """An admin page of `facts` (label to value), a `note`, and a `form` with its `button`."""
    context = model_admin.admin_site.each_context(request) | {"opts": model_admin.opts}
    return render(request, "admin/accounts/staff_form.html", context | {"title": title} | page)
