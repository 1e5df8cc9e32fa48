from django.urls import path

from tournaments.views import entering, event, joining, lobby, players

app_name = "tournaments"
urlpatterns = [
    path("", lobby.lobby, name="lobby"),
    path("my/", players.my_tournaments, name="my"),
    path("accounts/join/<slug:token>/", joining.join, name="join"),
    path("players/<int:user_id>/", players.profile, name="profile"),
    path("events/<slug:slug>/", event.event_page, name="event"),
    path("events/<slug:slug>/rules/", event.rules_page, name="rules"),
    path("events/<slug:slug>/calendar.ics", event.calendar_file, name="calendar"),
    path("events/<slug:slug>/enter/", entering.enter, name="enter"),
    path("events/<slug:slug>/pay/", entering.pay, name="pay"),
    path("events/<slug:slug>/receipt/", event.receipt, name="receipt"),
    path("events/<slug:slug>/offer/", entering.offer, name="offer"),
    path("events/<slug:slug>/re-enter/", entering.reenter, name="reenter"),
    path("events/<slug:slug>/session/", entering.choose_session, name="choose_session"),
    path("events/<slug:slug>/waitlist/", entering.join_waitlist, name="join_waitlist"),
    path("events/<slug:slug>/withdraw/", entering.withdraw, name="withdraw"),
    path("events/<slug:slug>/retire/", entering.retire, name="retire"),
    path("events/<slug:slug>/add-on/", entering.buy_add_on, name="buy_add_on"),
    path("events/<slug:slug>/value/", entering.set_value, name="set_value"),
]
