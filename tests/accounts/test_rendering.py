import pytest
from django import forms
from pytest_django.asserts import assertHTMLEqual

from accounts.forms import zone_choices
from accounts.rendering import LongSelect


@pytest.mark.parametrize("chosen", ["", "Asia/Tokyo", '"><b>'])
def test_a_long_select_is_drawn_as_django_draws_one(chosen):
    choices = [*zone_choices(), ('"><b>', "<i>&amp;")]
    ours, djangos = (
        widget({"id": "zone", "required": True}, choices).render("zone", chosen)
        for widget in (LongSelect, forms.Select)
    )
    assertHTMLEqual(ours, djangos)
    assert ours.count(" selected") == 1
