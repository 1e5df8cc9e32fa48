import pytest

from tables.sockets.writer import Writer


@pytest.mark.parametrize(("tables", "seconds"), [(1, 0), (150, 0), (160, 0.003), (1_000, 0.015)])
def test_moves_wait_for_each_other_only_among_many_tables(tables, seconds):
    writer = Writer(lambda work: None)
    writer.expect(tables)
    writer.thread.stop()
    assert writer.gather == pytest.approx(seconds)
