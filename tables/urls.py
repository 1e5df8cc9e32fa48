from django.urls import path

from tables import views

app_name = "tables"
urlpatterns = [path("tables/<slug:code>/", views.table_page, name="table")]
