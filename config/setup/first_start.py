"""The page that the one-time link opens."""

from typing import cast

from allauth.account.utils import perform_login
from django.contrib import messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from config.setup import claiming
from config.setup.forms import FirstStartForm
from core.errors import AlreadyDoneError, NotAllowedError
from venue import profile

NEW_EVENT = "admin:desk_new_event"


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def claim(request: HttpRequest, token: str) -> HttpResponse:
    if not claiming.is_valid(token):
        return _spent(request)
    form = FirstStartForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        try:
            user = claiming.claim(token, **form.cleaned_data)
        except AlreadyDoneError:
            return _spent(request)
        except NotAllowedError as error:
            form.add_error(None, str(error))
        except IntegrityError:
            form.add_error(None, "That name or address was taken a moment ago. Try again.")
        else:
            messages.success(request, "Your site is ready. Now make your first event.")
            signing_in = perform_login(request, user, redirect_url=reverse(NEW_EVENT))
            return cast(HttpResponse, signing_in)
        profile.forget()  # It may have read what was then rolled back.
    lost_logo = "logo" in request.FILES and "logo" not in form.errors
    return render(request, "setup/first_start.html", {"form": form, "lost_logo": lost_logo})


def _spent(request: HttpRequest) -> HttpResponse:
    """After a second press, or from the browser's history, its owner is only shown the way on."""
    if request.user.is_staff:
        return redirect("admin:index")
    context = {"is_set_up": claiming.has_staff()}
    return render(request, "setup/spent.html", context, status=404)
