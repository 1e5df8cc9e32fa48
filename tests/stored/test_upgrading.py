import sqlite3
from contextlib import closing

import pytest

from config.processes import Processes
from tests.stored.scripts import FOLDER

DUMPS = sorted(FOLDER.glob("*.sql"))
assert DUMPS


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_an_event_that_a_release_left_in_mid_hand_is_migrated_and_finished(tmp_path, dump):
    log = 'SELECT table_id, seq, at, "order" FROM tables_move'
    with closing(sqlite3.connect(tmp_path / "cutcard.sqlite3")) as database:
        database.executescript(dump.read_text())
        played = set(database.execute(log))
        with Processes({}) as processes:
            assert processes.run(str(tmp_path), module="tests.stored.scripts") == 0
        assert played < set(database.execute(log))
        assert list(database.execute("SELECT status FROM tournaments_event")) == [("finished",)]
        assert list(database.execute("SELECT sum(prize) FROM tournaments_entry")) == [(8 * 10_00,)]
