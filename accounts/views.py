from typing import Any, cast

from allauth.account import views as allauth_views
from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError
from django.db.transaction import atomic
from django.forms import Form
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from accounts import standing
from accounts.adapter import AWAITED_MAIL, MAIL_FAILED, mail_failed
from accounts.eligibility import is_excluded
from accounts.forms import ClosingForm, ExclusionForm, ProfileForm, SignupForm
from accounts.models import User
from accounts.pages import posted, signed_in, submit
from accounts.profiles import personal_data
from core import throttle
from core.errors import NotAllowedError

DOWNLOADS_PER_HOUR = 10


class SignupView(allauth_views.SignupView):  # type: ignore[misc]
    def get_initial(self) -> dict[str, Any]:
        earlier = self.request.session.get(AWAITED_MAIL, {}) if "again" in self.request.GET else {}
        return {**super().get_initial(), **earlier}

    def form_valid(self, form: SignupForm) -> HttpResponse:
        try:
            return cast(HttpResponse, super().form_valid(form))
        except IntegrityError:
            form.add_error(
                None, "That name or address was taken a moment ago. Was it you? Sign in."
            )
        except NotAllowedError as error:
            form.add_error(None, f"Your earlier sign-up cannot be replaced. {error}")
        return cast(HttpResponse, self.form_invalid(form))


class PasswordResetView(allauth_views.PasswordResetView):  # type: ignore[misc]
    def get_form(self, form_class: Any = None) -> Form:
        form: Form = super().get_form(form_class)
        form.fields["email"].help_text = "Staff with no address: ask the director for a new link."
        return form

    def form_valid(self, form: Form) -> HttpResponse:
        response = super().form_valid(form)
        if mail_failed(self.request):
            form.add_error(None, MAIL_FAILED)
            response = self.form_invalid(form)
        return cast(HttpResponse, response)


def admin_login(request: HttpRequest, extra_context: object = None) -> HttpResponse:
    """Stands in for admin's own form, which knows nothing of throttling or a second factor."""
    if not request.user.is_authenticated:
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
    if not signed_in(request).is_staff:
        raise PermissionDenied
    return redirect("admin:index")


@login_required
def settings_page(request: HttpRequest) -> HttpResponse:
    user = User.objects.get(pk=signed_in(request).pk)  # A refused name must not reach the header.

    def save(**details: object) -> None:
        for field, value in details.items():
            setattr(user, field, value)
        try:
            with atomic():
                user.save(update_fields=details)
        except IntegrityError:
            raise NotAllowedError("That name was taken a moment ago.") from None

    form = ProfileForm(user, posted(request))
    if submit(form, save):
        messages.success(request, "Saved.")
        return redirect("accounts:settings")
    context = {"form": form, "two_factor": is_mfa_enabled(user), "excluded": is_excluded(user)}
    return render(request, "accounts/settings.html", context)


@login_required
def exclude(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), ExclusionForm(posted(request))
    effects = standing.what_barring_does(user)
    # Never held up by a page that is out of date, so what was done is said again afterwards.
    if submit(form, lambda days, understood: standing.exclude(user, days)):
        if effects:
            messages.info(request, " ".join(effects))
        return redirect("accounts:settings")
    context = {"form": form, "excluded": is_excluded(user), "effects": effects}
    return render(request, "accounts/exclude.html", context)


@never_cache
@login_required
def download(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not throttle.allow(f"download:{user.pk}", times=DOWNLOADS_PER_HOUR, seconds=3600):
        messages.error(request, f"You can download your data {DOWNLOADS_PER_HOUR} times an hour.")
        return redirect("accounts:settings")
    return JsonResponse(
        personal_data(user),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": 'attachment; filename="cutcard-data.json"'},
    )


@login_required
def close(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = ClosingForm(user, posted(request))
    if submit(form, lambda password: standing.close(user)):
        logout(request)
        messages.success(request, "Your account is closed.")
        return redirect("account_login")
    try:
        standing.check_may_close(user)
    except NotAllowedError as error:
        return render(request, "accounts/close.html", {"obstacle": str(error)})
    return render(request, "accounts/close.html", {"form": form})
