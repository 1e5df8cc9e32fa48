from django.urls import include, path
from django.views.generic import RedirectView

own = [path("", RedirectView.as_view(pattern_name="account_email"), name="settings")]

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("settings/", include((own, "accounts"))),
]
