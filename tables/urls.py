from django.urls import path

from tables.views import practice, replay, sign_in, table

app_name = "tables"
urlpatterns = [
    path("tables/<slug:code>/", table.table_page, name="table"),
    path("tables/<slug:code>/chat/", table.table_chat, name="chat"),
    path("tables/<slug:code>/hands/", table.earlier_hands, name="hands"),
    path("tables/<slug:code>/sign-in/", sign_in.sign_in_news, name="sign_in_news"),
    path("tables/<slug:code>/replay/", replay.replay_page, name="replay"),
    path("tables/<slug:code>/frames/", replay.replay_frames, name="frames"),
    path("tables/<slug:code>/script/", replay.download_script, name="script"),
    path("practice/", practice.practice_page, name="practice"),
    path("practice/<slug:code>/close/", practice.close_table, name="close_practice"),
    path("how-to-play/", practice.how_to_play, name="how_to_play"),
]
