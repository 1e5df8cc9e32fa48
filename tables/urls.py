from django.urls import path

from tables.views import table

app_name = "tables"
urlpatterns = [
    path("tables/<slug:code>/", table.table_page, name="table"),
    path("tables/<slug:code>/chat/", table.table_chat, name="chat"),
    path("tables/<slug:code>/hands/", table.earlier_hands, name="hands"),
]
