"""Admin's pages for webhooks: their settings, and what each has been sent."""

from typing import Any

import orjson
from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from core.errors import NotAllowedError
from core.stale_forms import MergingForm
from tournaments.models import Letter, Webhook
from tournaments.outbox.webhooks import addresses, news, sending
from tournaments.staff import roles

MOST_WEBHOOKS = 10
LETTERS_SHOWN = 25


class WebhookForm(MergingForm[Webhook]):
    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        try:
            if "url" in self.changed_data:  # One that is no longer allowed can be switched off.
                addresses.target(url)
        except NotAllowedError as error:
            raise forms.ValidationError(str(error)) from None
        return url

    def clean(self) -> dict[str, Any]:
        cleaned = super().clean()
        if not any(cleaned.get(topic) for topic in news.TOPICS):
            self.add_error(None, "Tick at least one thing that it is told of.")
        others = Webhook.objects.exclude(pk=self.instance.pk)
        if others.count() >= MOST_WEBHOOKS:
            self.add_error(None, f"A site can have {MOST_WEBHOOKS} webhooks. Delete one first.")
        if twin := others.filter(url=cleaned.get("url")).first():
            self.add_error("url", f"“{twin}” already has this address.")
        return cleaned


class WebhookAdmin(admin.ModelAdmin[Webhook]):
    form = WebhookForm
    list_display = ("name", "told_of", "state")
    ordering = ("pk",)
    actions = None
    fieldsets = (
        (
            None,
            {
                "fields": ("name", "url", "is_on"),
                "description": "A webhook tells another program, such as your own website, what "
                "happens in every event, private ones too. It gives players’ public names only.",
            },
        ),
        ("It is told of", {"fields": news.TOPICS}),
    )

    def _may(self, request: Any, action: str) -> bool:
        """A webhook hears of every event, so it is not for staff who are limited to some."""
        user = request.user
        return user.has_perm(f"tournaments.{action}_webhook") and roles.limit_of(user) is None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self._may(request, "add")

    def has_change_permission(self, request: HttpRequest, obj: Webhook | None = None) -> bool:
        return self._may(request, "change")

    def has_view_permission(self, request: HttpRequest, obj: Webhook | None = None) -> bool:
        return self._may(request, "change")  # Its page shows the secret.

    def has_delete_permission(self, request: HttpRequest, obj: Webhook | None = None) -> bool:
        return self._may(request, "delete")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list each of its letters."""
        return [f"{one}, with its letters" for one in objs], {"webhooks": len(objs)}, set(), []

    def told_of(self, webhook: Webhook) -> str:
        return ", ".join(one for one in news.TOPICS if getattr(webhook, one)).capitalize()

    def state(self, webhook: Webhook) -> str:
        if not webhook.is_on:
            return "Off"
        if failed := sending.failed(webhook).count():
            return f"⚠ {failed:,} not delivered"
        waiting = webhook.letters.exclude(due_at=None).count()
        return f"{waiting:,} waiting" if waiting else "On"

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        obj.rests_until = None
        obj.save()

    def response_add(
        self, request: HttpRequest, obj: Webhook, post_url_continue: str | None = None
    ) -> HttpResponseRedirect:
        messages.success(request, "It is saved. Give the receiver its secret, then send a test.")
        return redirect("admin:tournaments_webhook_change", obj.pk)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *more: Any, **named: Any
    ) -> HttpResponse:
        context |= {"show_save_and_add_another": False, "show_save_and_continue": False}
        if webhook := named.get("obj"):
            failed = sending.failed(webhook)
            context |= {
                "title": "Webhook",
                "failed": failed.count(),
                "letters": _latest(failed if "failed" in request.GET else webhook.letters.all()),
                "keep_days": sending.KEEP_DAYS,
            }
        return super().render_change_form(request, context, *more, **named)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.act))
        own = path("<int:webhook_id>/act/", view, name="tournaments_webhook_act")
        return [own, *super().get_urls()]

    def act(self, request: HttpRequest, webhook_id: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied("Your role does not include this.")
        webhook = get_object_or_404(Webhook, pk=webhook_id)
        if "test" in request.POST:
            _test(request, webhook)
        elif "retry" in request.POST:
            count = sending.retry(webhook, request.POST["retry"].replace("\0", " "))
            when = "in a few seconds" if webhook.is_on else "once the webhook is on"
            done = f"{count:,} will be tried again {when}."
            messages.success(request, done if count else "Nothing is left to try again.")
        elif "renew" in request.POST:
            sending.renew_secret(webhook)
            self.log_change(request, webhook, "Made a new secret.")
            messages.success(request, "It has a new secret. Give it to the receiver.")
        return redirect("admin:tournaments_webhook_change", webhook.pk)


def _latest(letters: QuerySet[Letter]) -> list[tuple[Letter, str]]:
    return [
        (one, orjson.dumps(news.body(one), option=orjson.OPT_INDENT_2).decode())
        for one in letters.order_by("-pk")[:LETTERS_SHOWN]
    ]


def _test(request: HttpRequest, webhook: Webhook) -> None:
    try:
        answer = sending.send_test(webhook)
    except NotAllowedError as error:
        messages.error(request, str(error))
        return
    if answer.is_success:
        messages.success(request, f"The test arrived. The receiver answered {answer.status}.")
    else:
        status = f"The receiver answered {answer.status}. " if answer.status else ""
        messages.error(request, f"The test failed. {status}{answer.words}")
