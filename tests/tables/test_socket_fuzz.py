"""Whatever a seated player's socket is sent, it answers with an update or a refusal."""

import json
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack.commands import Action, RefusedError
from tables.live import messages, steps
from tables.live.orders import read_order, write_order
from tables.sockets.consumer import TableSocket
from tables.sockets.requests import read_request
from tests.tables.test_clocks import live_table, play

ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(codec=None)),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=5,
)
WORDS = st.sampled_from(["500", "0", "-500", "1e3", "9" * 15, "NaN", "٥٠٠", "500.5", "secret", "2"])
MOVES = st.builds(
    lambda action, words: " ".join([action, *words]),
    st.sampled_from(list(Action)),
    st.lists(WORDS | st.text(max_size=4), max_size=2),
)
REQUESTS = st.fixed_dictionaries(
    {"type": st.sampled_from(["move", "move", "move", "sit_out", "give_up"]) | ANYTHING},
    optional={"seq": st.integers(0, 5) | ANYTHING, "move": MOVES | ANYTHING, "seat": ANYTHING},
)
NEARLY_RIGHT = st.fixed_dictionaries({"type": st.just("move"), "seq": st.just(4), "move": MOVES})
TEXTS = st.one_of(
    st.none(),
    st.text(st.characters(codec=None)),
    st.integers(1, 2000).map(lambda depth: "[" * depth),
    (ANYTHING | REQUESTS).map(json.dumps),
    NEARLY_RIGHT.map(json.dumps),
)
BETTING = play(live_table(), "deal")._replace(seq=4)
PLAYING = play(live_table(), "deal", "1 bet 500", "2 bet 500")


@settings(max_examples=400)
@given(text=TEXTS, live=st.sampled_from([BETTING, PLAYING]))
def test_any_message_is_played_for_its_own_seat_or_refused(text, live):
    room = SimpleNamespace(seat_of=lambda user_id: 1)
    try:
        step = steps.advance(live, TableSocket()._order(room, read_request(text), live, 0), 0)
    except RefusedError as refusal:
        answer = messages.refused(refusal)
    else:
        answer = messages.Update(step, 0).text_for(1)
        assert step.order.seat == 1
        assert len(write_order(step.order)) <= 80
        assert read_order(write_order(step.order)) == step.order
    assert json.loads(answer)["type"] in ("refused", "update")
