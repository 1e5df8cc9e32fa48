from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.transaction import atomic, on_commit
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from rest_framework.authtoken import admin as authtoken_admin

from accounts import rights, standing, views
from accounts.eligibility import is_excluded
from accounts.forms import ReasonForm
from accounts.models import User
from accounts.names import clean_name
from accounts.pages import posted, signed_in, staff_form, submit
from accounts.profiles import clean_player_name
from core.errors import NotAllowedError
from core.stale_forms import MergingForm

# It would show staff every player's token, and so their hidden cards. Importing registers it.
admin.site.unregister(authtoken_admin.TokenProxy)  # type: ignore[attr-defined]
admin.site.login = views.admin_login  # type: ignore[method-assign]

RIGHTS = ["is_staff", "is_superuser", "groups", "user_permissions"]
HISTORY = ["joined_at", "last_login", "excluded_until", "banned_at", "ban_reason", "closed_at"]


class UserForm(MergingForm[User]):
    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if self.instance.kind == User.Kind.PLAYER:
            return clean_player_name(name, self.instance)
        return clean_name(name)

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if False in (data.get("is_staff"), data.get("is_superuser")):
            try:
                rights.check_another_superuser(*rights.lock(self.instance))
            except NotAllowedError as error:
                self.add_error(None, str(error))
        return data


@admin.register(User)
class UserAdmin(admin.ModelAdmin[User]):
    form = UserForm
    list_display = ["name", "email", "kind", "status", "is_staff", "joined_at"]
    list_filter = ["kind", "is_active", "is_staff", "groups"]
    search_fields = ["name", "name_key", "search_key", "email"]
    ordering = ["-pk"]
    filter_horizontal = ["groups", "user_permissions"]
    fieldsets = [
        (None, {"fields": ["name", "email", "born", "kind", "status"]}),
        ("Rights", {"fields": [*RIGHTS]}),
        ("History", {"fields": [*HISTORY]}),
    ]

    @admin.display
    def status(self, user: User) -> str:
        if user.closed_at:
            return "Merged" if user.merged_into_id else "Closed"
        if not user.is_active:
            return "Banned"
        return "Self-excluded" if is_excluded(user) else "In good standing"

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        # Whoever could change an address could reset its password.
        fixed = ["email", "kind", "status", *HISTORY]
        return fixed if signed_in(request).is_superuser else fixed + RIGHTS

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Nobody chooses another's password, so people are added by invitation."""
        if not request.user.has_perm("accounts.add_user"):
            raise PermissionDenied
        note = "Invite staff here. Players sign up by themselves, or are added at an event’s desk."
        self.message_user(request, note)
        return redirect("admin:staff")

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        frozen = obj is not None and (obj.is_bot or obj.closed_at is not None)
        return not frozen and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        # Only what was edited, so that a ban or exclusion made meanwhile is not written over.
        obj.save(update_fields=set(form.changed_data) - set(self.filter_horizontal))
        if "is_staff" in form.changed_data and not obj.is_staff:
            on_commit(lambda: rights.sign_out_everywhere(obj))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.ban_view)
        return [
            path("<int:pk>/ban/", view, {"lift": False}, name="accounts_user_ban"),
            path("<int:pk>/lift-ban/", view, {"lift": True}, name="accounts_user_lift_ban"),
            *super().get_urls(),
        ]

    def ban_view(self, request: HttpRequest, pk: int, lift: bool) -> HttpResponse:
        staff = signed_in(request)
        if not staff.has_perm("accounts.ban_user"):
            raise PermissionDenied
        user, form = get_object_or_404(User, pk=pk), ReasonForm(posted(request))
        outcome = "Ban lifted" if lift else "Banned"

        @atomic
        def act(reason: str) -> None:
            if lift:
                standing.lift_ban(user, by=staff)
            else:
                standing.ban(user, reason, by=staff)
            self.log_change(request, user, f"{outcome}: {reason}")

        if submit(form, act):
            self.message_user(request, f"{outcome}: {user}.")
            # Whoever may not see users came from the desk's record.
            page = "user" if self.has_view_permission(request, user) else "member"
            return redirect(f"admin:accounts_{page}_change", pk)
        verb = "Lift ban" if lift else "Ban"
        note = (
            "They can sign in and play again."
            if lift
            else "They will be signed out, and can neither sign in nor play. "
            "Their money stays theirs: a cashier can pay it out."
        )
        facts = {"Email": user.email or "none", "Status": self.status(user)}
        if not lift:
            facts["Their events"] = " ".join(standing.what_barring_does(user))
        return staff_form(
            request, self, f"{verb}: {user}", facts=facts, note=note, form=form, button=verb
        )
