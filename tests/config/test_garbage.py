import pytest

from config.garbage import MOST_GROWTH_BLOCKS, QUICK_BLOCKS, needs_full_collection


@pytest.mark.parametrize(
    ("blocks", "after_the_last", "needed"),
    [
        (QUICK_BLOCKS - 1, 0, True),
        (QUICK_BLOCKS, 0, False),
        (QUICK_BLOCKS + MOST_GROWTH_BLOCKS, QUICK_BLOCKS, False),
        (QUICK_BLOCKS + MOST_GROWTH_BLOCKS + 1, QUICK_BLOCKS, True),
    ],
)
def test_a_full_collection_is_made_only_if_quick_or_overdue(blocks, after_the_last, needed):
    assert needs_full_collection(blocks, after_the_last) is needed
