from django.urls import path
from django.views.generic import TemplateView

page = TemplateView.as_view(template_name="base.html")

app_name = "spectating"
urlpatterns = [
    path("events/<slug:slug>/bracket/", page, name="bracket"),
    path("events/<slug:slug>/standings/", page, name="standings"),
    path("events/<slug:slug>/screen/", page, name="screen"),
    path("events/<slug:slug>/draws/<int:draw_id>/", page, name="draw"),
]
