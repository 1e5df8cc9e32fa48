from django.contrib import admin
from django.urls import include, path

from config import monitoring

urlpatterns = [
    path("healthz", monitoring.healthz),
    path("metrics", monitoring.metrics),
    path("admin/", admin.site.urls),
    path("api/v1/", include("tournaments.api.urls")),
    path("", include("accounts.urls")),
    path("wallet/", include("wallet.urls")),
    path("", include("tables.urls")),
    path("", include("tournaments.views.spectating.urls")),
    path("", include("tournaments.urls")),
]
