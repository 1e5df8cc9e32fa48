from django.urls import URLPattern

app_name = "bracket"
urlpatterns: list[URLPattern] = []
