import json

import pytest
from django.core.management import call_command

from blackjack.formats import FORMATS
from tables import control, sweep
from tests.support.finished_tables import play_out
from tests.support.tables import begin, make_table, seat_in_order, stack_shoes


@pytest.mark.parametrize("abandoned", [False, True])
def test_X5_nothing_is_replayed_before_a_table_has_finished(client, table, abandoned):
    play_out(table, ["1 bet 500", "2 bet 500"])
    if abandoned:
        control.abandon(table.pk)
    address = table.get_absolute_url()
    assert client.get(f"{address}replay/").url == address
    for tail in ("frames/", "script/"):
        answer = client.get(address + tail)
        assert answer.status_code == 409
        assert "once it has finished" in answer.json()["error"]


def test_frames_show_hole_cards_swaps_and_previews(client, monkeypatch, clock, ada, ben):
    seat_in_order(monkeypatch)
    stack_shoes(monkeypatch, "2S TH KD 6S 8H 7D 4C 9C 5C")
    table = begin(make_table([ada, ben], format="series", hands=1, power_chips=2, knockout_cards=0))
    moves = ["1 bet 1000", "2 bet 1000", "1 swap 2", "1 double power", "1 redraw", "2 stand"]
    play_out(table, moves)
    frames = client.get(f"/tables/{table.code}/frames/").json()["frames"]
    assert [frame["starts"] for frame in frames] == [None, "Hand 1"] + [None] * len(moves)
    dealt, swapped, previewed = frames[3:6]
    assert dealt["table"]["dealer"] == {"cards": ["KD", "7D"], "total": 17}
    hands = [seat["box"]["hands"][0]["cards"] for seat in dealt["table"]["seats"]]
    assert hands == [["2S", "6S"], ["TH", "8H"]]
    assert (swapped["events"][0]["old"], swapped["events"][0]["card"]) == ("6S", "4C")
    assert previewed["table"]["seats"][0]["box"]["preview"] == "9C"
    assert previewed["table"]["seats"][1] is None


@pytest.mark.parametrize("name", FORMATS)
def test_the_download_replays_to_the_stored_result(client, db, clock, tmp_path, capsys, name):
    table = make_table(bots=FORMATS[name].rules.table_size, format=name, hands=9)
    sweep.sweep()
    download = client.get(f"/tables/{table.code}/script/")
    assert download["Content-Disposition"] == f'attachment; filename="table-{table.code}.json"'
    (path := tmp_path / "table.json").write_bytes(download.content)
    call_command("replay", str(path))
    stored = [seat.place for seat in table.seats.order_by("number")]
    assert json.loads(capsys.readouterr().out)["places"] == stored

    frames = client.get(f"/tables/{table.code}/frames/").json()["frames"]
    assert frames[-1]["events"][-1]["places"] == stored
    boxes = [seat["box"] for frame in frames for seat in frame["table"]["seats"] if seat]
    assert all(box["bet"] is not None for box in filter(None, boxes))
    assert all(all(hand["cards"]) for box in filter(None, boxes) for hand in box["hands"])
