from django.contrib import admin
from django.urls import path

from config.setup import admin_pages, first_start

app_name = "setup"

urlpatterns = [
    path("setup/<slug:token>/", first_start.claim, name="claim"),
    # In place of admin's own index, whose name still leads here.
    path("admin/", admin.site.admin_view(admin_pages.home), name="home"),
    path("admin/regional/", admin.site.admin_view(admin_pages.regional_page), name="regional"),
    path("admin/mail/", admin.site.admin_view(admin_pages.mail_page), name="mail"),
]
