from django.contrib import admin
from django.contrib.auth.models import Group
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from config import backup_pages, hosts, monitoring, outages
from core.stale_forms import MergingForm
from tournaments.desk import staff_pages
from venue import files as venue_files

# Here, because Django registers groups only after our apps' admin modules have loaded.
admin.site.get_model_admin(Group).form = MergingForm


def handler400(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return hosts.refusal(request)
    return outages.bad_request(request, exception)


handler500 = outages.server_error

_ADMIN_PAGES = [*staff_pages.URLS, *backup_pages.URLS, *admin.site.get_urls()]

urlpatterns = [
    path("healthz", monitoring.healthz),
    path("metrics", monitoring.metrics),
    path("", include("config.setup.urls")),
    path("admin/", (_ADMIN_PAGES, "admin", admin.site.name)),
    path("venue/<slug:version>/<str:name>", venue_files.serve),
    path("api/v1/", include("tournaments.api.urls")),
    path("", include("accounts.urls")),
    path("wallet/", include("wallet.urls")),
    path("", include("tables.urls")),
    path("", include("study.urls")),
    path("", include("tournaments.views.spectating.urls")),
    path("seasons/", include("tournaments.views.seasons")),
    path("", include("tournaments.urls")),
]
