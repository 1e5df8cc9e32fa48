from django.contrib import admin
from django.urls import URLPattern

from tournaments.desk.urls import PAGES
from tournaments.models import Event


@admin.register(Event)
class EventAdmin(admin.ModelAdmin[Event]):
    def get_urls(self) -> list[URLPattern]:
        return [*(page.url() for page in PAGES), *super().get_urls()]
