from django.apps import apps
from django.urls import URLPattern, URLResolver, include, path

from wallet import views

own = [
    path("", views.statement, name="statement"),
    path("statement.csv", views.statement_csv, name="statement_csv"),
    path("top-up/", views.top_up, name="top_up"),
    path("limit/", views.limit, name="limit"),
    path("withdraw/", views.withdraw, name="withdraw"),
    path("withdraw/<int:pk>/cancel/", views.cancel_withdrawal, name="cancel_withdrawal"),
]

urlpatterns: list[URLPattern | URLResolver] = [path("", include((own, "wallet")))]
if apps.is_installed("wallet.online"):
    # Outside the namespace, where django-payments looks for its callback addresses.
    urlpatterns.append(path("deposit/", include("wallet.online.urls")))
