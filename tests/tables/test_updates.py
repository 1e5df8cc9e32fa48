"""An update reuses the one before it, and must still say just what the views say."""

import json
from unittest.mock import Mock

from blackjack import views
from blackjack.commands import parse_move
from tables.live import messages, steps
from tables.live.orders import SitOut
from tables.live.state import Setup
from tests.blackjack.random_tables import play_game
from tests.tables.test_clocks import live_table, play


def test_each_viewer_gets_exactly_their_view_even_after_missed_steps():
    for game in filter(lambda game: game.steps, map(play_game, range(120))):
        live, update = steps.begin(Setup(), game.steps[0].before, 0), None
        for number, played in enumerate(game.steps, game.seed):
            step = steps.follow_engine(live, played.command, played.after, played.events, 0)
            live, table = step.live, played.after
            if number % 7 == 0:
                continue
            update = messages.Update(step, 0, update)
            public = views.see_table(table)
            for viewer in (None, *(player.seat for player in table.main.players)):
                sent = json.loads(update.text_for(viewer))
                assert sent["table"] == public, game.seed
                assert sent["events"] == [views.see_event(one, viewer) for one in step.events]
                assert sent["you"] == (viewer and views.see_own(table, viewer)), game.seed


def test_a_move_redoes_one_seat_and_one_own_view(monkeypatch):
    live = play(live_table(), "deal")
    before = messages.Update(steps.advance(live, SitOut(1, out=True), 0), 0)
    step = steps.advance(live, parse_move(1, "bet 500"), 0)
    see_seat, see_own = Mock(wraps=views._see_seat), Mock(wraps=views.see_own)
    monkeypatch.setattr(views, "_see_seat", see_seat)
    monkeypatch.setattr(views, "see_own", see_own)
    update = messages.Update(step, 0, before)
    assert len({update.text_for(viewer) for viewer in (None, 1, 2)}) == 3
    assert (see_seat.call_count, see_own.call_count) == (1, 1)
