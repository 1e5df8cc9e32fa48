from django.urls import include, path
from payments.urls import process_data

from wallet.online import views

own = [
    path("", views.start, name="start"),
    path("<int:pk>/", views.pay, name="pay"),
    path("<int:pk>/outcome/", views.outcome, name="outcome"),
]

urlpatterns = [
    path("", include((own, "deposits"))),
    path("process/<uuid:token>/", process_data, name="process_payment"),
    path("process/<slug:variant>/", views.shared_callback, name="static_process_payment"),
]
