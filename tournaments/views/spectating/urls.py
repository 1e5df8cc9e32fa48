from django.urls import include, path

from tournaments.views.spectating import checking, views

_SESSION = "rounds/<int:number>/sessions/<int:session>"

of_an_event = [
    path("bracket/", views.bracket, name="bracket"),
    path("embed/", views.embed, name="embed"),
    path("screen/", views.screen, name="screen"),
    path("seat/", views.seat, name="seat"),
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("standings/", views.standings, name="standings"),
    path("standings.csv", views.standings_csv, name="standings_csv"),
    path("draws/<int:draw_id>/", views.draw, name="draw"),
    path("draws/<int:draw_id>/check/", checking.draw_check, name="draw_check"),
    path("draws/<int:draw_id>/proof.json", checking.draw_download, name="draw_proof"),
    path("rounds/<int:number>/check/", checking.seating_check, name="seating_check"),
    path("rounds/<int:number>/proof.json", checking.seating_download, name="seating_proof"),
    path(f"{_SESSION}/check/", checking.session_check, name="session_check"),
    path(f"{_SESSION}/proof.json", checking.session_download, name="session_proof"),
    path("lots/<int:lot_id>/check/", checking.lot_check, name="lot_check"),
    path("lots/<int:lot_id>/proof.json", checking.lot_download, name="lot_proof"),
]

app_name = "spectating"
urlpatterns = [
    path("events/<slug:slug>/", include(of_an_event)),
    path("seat/<int:event_id>/", views.seat_shortcut, name="seat_shortcut"),
    path("tables/<slug:code>/check/", checking.table_check, name="table_check"),
    path("tables/<slug:code>/proof.json", checking.table_download, name="table_proof"),
    path("check/", checking.any_file, name="check"),
]
