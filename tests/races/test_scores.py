"""Two scorekeepers send one table's sheet at once: as the site is, and with its locks off."""

import pytest

from bracket.in_person.scoring import SeatScore
from tests.support.desk import desk_url, match_of, member, room_event
from tests.support.forms import inputs_of
from tests.support.races import posting
from tournaments.running import scorekeeping
from tournaments.running.previews import fingerprint

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.usefixtures("clock"),
]
STACKS = [(900, 200, 100), (100, 200, 950)]


def sheet(stacks, step):
    lines = [SeatScore(seat, 2 * stack) for seat, stack in enumerate(stacks, start=1)]
    chips = {f"chips_{seat}": stack for seat, stack in enumerate(stacks, start=1)}
    return chips | {
        "version": 0,
        "after_hand": 15,
        "step": step,
        "seen": fingerprint(map(repr, lines)),
    }


@pytest.mark.parametrize("steps", [("count", "count"), ("save", "save"), ("count", "save")])
def test_two_scorekeepers_at_one_table(race, steps):
    event = room_event(member("Director"), 3)
    match, answers = match_of(event, 1), {}

    def sending(stacks, step):
        keeper = member("Scorekeeper", f"Keeper {stacks[0]}")
        post = posting(keeper, desk_url("score", event, match.pk), sheet(stacks, step))
        return lambda: answers.update({stacks: post()})

    calls = [sending(*one) for one in zip(STACKS, steps, strict=True)]
    race.run(calls, checks=[(scorekeeping, "find_match")])

    told_posted = [stacks for stacks, answer in answers.items() if answer.status_code == 302]
    # With the locks off both are told that it is posted, and one's figures are gone.
    assert len(told_posted) == event.acts.count() == (1 if race.guarded else 2)
    kept = tuple(berth.chips_left for berth in match.berths.order_by("seat"))
    assert kept in told_posted
    for stacks in answers.keys() - told_posted:
        assert "Nothing of yours was saved" in answers[stacks].text
        assert inputs_of(answers[stacks])["chips_3"] == str(stacks[2])
