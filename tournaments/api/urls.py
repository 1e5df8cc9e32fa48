from django.urls import path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from tournaments.api import events, seasons, tables, wallets

router = SimpleRouter()
router.register("tournaments", events.Tournaments, basename="tournament")
router.register("seasons", seasons.Seasons, basename="season")
router.register("tables", tables.Tables, basename="table")

app_name = "api"
urlpatterns = [
    path("", TemplateView.as_view(template_name="api.html"), name="docs"),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("practice/", tables.Practice.as_view(), name="practice"),
    path("wallet/", wallets.Wallet.as_view(), name="wallet"),
    path("wallet/statement/", wallets.Statement.as_view(), name="statement"),
    *router.urls,
]
