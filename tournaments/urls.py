from django.urls import path
from django.views.generic import TemplateView

page = TemplateView.as_view(template_name="base.html")

app_name = "tournaments"
urlpatterns = [
    path("events/<slug:slug>/", page, name="event"),
    path("events/<slug:slug>/rules/", page, name="rules"),
    path("events/<slug:slug>/value/", page, name="set_value"),
    path("players/<int:user_id>/", page, name="profile"),
]
