from datetime import time

import pytest
from django.core.exceptions import ValidationError

from core.times import read_time


@pytest.mark.parametrize(
    ("meant", "typed"),
    [
        (time(19, 30), ["7:30 pm", "7:30PM", "7.30 p.m.", "7:30\u202fPM", "730pm", " 07:30 p "]),
        (time(19, 30), ["19:30", "19.30", "19h30", "19 h 30", "1930", "19:30:00", "１９：３０"]),
        (time(19), ["7pm", "7 P.M.", "19", "19h"]),
        (time(7, 30), ["7:30", "7:30 am", "0730"]),
        (time(12), ["noon", "12 pm", "12:00"]),
        (time(0, 5), ["12:05 am", "0:05"]),
        (time(19, 30, 15, 250_000), ["7:30:15.25 pm"]),
    ],
)
def test_a_time_is_read_as_people_write_it(meant, typed):
    assert [read_time(text) for text in typed] == [meant] * len(typed)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("7", "Say 7 am or 7 pm"),
        ("midnight", "either end of the day"),
        ("19:30 am", "from 1 to 12"),
        ("0 pm", "from 1 to 12"),
        ("24:00", "no such time"),
        ("7:60 pm", "no such time"),
        ("7:3", "such as 19:30"),
        ("7:30 pm EST", "such as 19:30"),
        (" ", "such as 19:30"),
    ],
)
def test_a_doubtful_time_is_refused_with_its_cause(typed, cause):
    with pytest.raises(ValidationError, match=cause):
        read_time(typed)
