from django.urls import include, path

from accounts import tokens, views

own = [
    path("", views.settings_page, name="settings"),
    path("break/", views.exclude, name="exclude"),
    path("data/", views.download, name="download"),
    path("token/", tokens.token_page, name="token"),
    path("close/", views.close, name="close"),
]

urlpatterns = [
    path("accounts/signup/", views.SignupView.as_view()),
    path("accounts/password/reset/", views.PasswordResetView.as_view()),
    path("accounts/", include("allauth.urls")),
    path("settings/", include((own, "accounts"))),
]
