"""Whatever the colour, each pair that the stylesheets put together meets WCAG AA."""

import re
from itertools import product

import pytest
from django.conf import settings
from hypothesis import example, given
from hypothesis import settings as tries
from hypothesis import strategies as st

from venue import palette

THEME = (settings.BASE_DIR / "static/css/theme.css").read_text()
GROUNDS = ("page", "surface", "sunken", "accent-wash", "good-wash", "warning-wash", "danger-wash")
BANDS = ("brand-glow", "brand", "brand-deep")
# Admin's own, light and dark.
ADMIN_GROUNDS = (("#ffffff", "#f8f8f8", "#ffffcc"), ("#121212", "#212121", "#00363a"))
TEXT_PAIRS = [
    *product(("text", "muted", "accent"), GROUNDS),
    *product(("good", "warning", "danger"), ("page", "surface", "sunken", "accent-wash")),
    *product(("on-felt", "on-brand-muted", "#ffffff"), BANDS),
    *product(("gold",), BANDS[1:]),
    ("on-accent", "accent"),
    ("#ffffff", "brand-soft"),
]
EDGE_PAIRS = list(product(("line-strong",), ("page", "surface")))


def variables(css, scheme):
    found = {}
    for name, value in re.findall(r"--([\w-]+): (.*#.*);", css):
        colours = re.findall(r"#[0-9a-f]+", value)
        found[name] = "#ffffff" if colours[-scheme] == "#fff" else colours[-scheme]
    return found


def contrast(one, other):
    def luminance(colour):
        parts = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    dark, light = sorted(map(luminance, (one, other)))
    return (light + 0.05) / (dark + 0.05)


def too_faint(colour):
    faint = []
    for scheme in (0, 1):
        value = variables(THEME, scheme) | variables(palette.stylesheet(colour), scheme)
        in_admin = product(("venue-accent", "accent-strong"), ADMIN_GROUNDS[scheme])
        for pairs, least in (([*TEXT_PAIRS, *in_admin], 4.5), (EDGE_PAIRS, 3)):
            faint += [
                (scheme, *pair)
                for pair in pairs
                if contrast(*(value.get(one, one) for one in pair)) < least
            ]
    return faint


def test_the_measure_of_contrast_is_wcags():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#777777", "#ffffff") == pytest.approx(4.48, abs=0.005)


@tries(max_examples=300)
@given(st.binary(min_size=3, max_size=3))
@example(b"\xff\xff\xff")
@example(b"\x00\x00\x00")
@example(b"\xff\xff\x00")
@example(b"\x00\x00\xff")
@example(b"\x00\xff\x00")
@example(b"\x77\x77\x77")
def test_any_colour_is_readable_in_light_and_dark(channels):
    assert too_faint(f"#{channels.hex()}") == []


def test_a_colour_that_was_not_shaded_would_be_noticed(monkeypatch):
    monkeypatch.setattr(
        palette,
        "shades",
        lambda colour: {
            "accent": (colour, colour),
            "accent-strong": (colour, colour),
            "brand-soft": (colour, colour),
        },
    )
    assert (0, "accent", "page") in too_faint("#ffff00")


def test_a_colour_that_is_readable_is_used_as_it_is():
    found = palette.shades("#7a1f3d")
    assert found["accent"][0] == found["brand"][0] == "#7a1f3d"
    assert variables(THEME, 0)["accent"] == palette.STANDARD
