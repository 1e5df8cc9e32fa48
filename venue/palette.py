"""The site's shades, derived from the venue's one colour.

Each keeps the colour's hue, and is held to a luminance at which whatever is written on it, or with
it, meets WCAG AA. Contrast depends on luminance alone, so that holds for any colour.
"""

import colorsys
from functools import lru_cache
from typing import NamedTuple

STANDARD = "#0c6647"  # `--accent` in theme.css
_STEPS = 16


class Shade(NamedTuple):
    least: float  # relative luminance
    most: float
    most_saturation: float = 1


# By CSS variable. A pair is for the light scheme and the dark.
_SHADES: dict[str, Shade | tuple[str | Shade, Shade]] = {
    "brand-glow": Shade(0.02, 0.085),
    "brand": Shade(0.012, 0.07),
    "brand-deep": Shade(0.006, 0.032),
    "brand-soft": Shade(0.12, 0.12, 0.3),
    "on-brand-muted": Shade(0.7, 0.7, 0.2),
    "accent": (Shade(0, 0.1), Shade(0.5, 0.8, 0.85)),
    "accent-strong": (Shade(0, 0.035), Shade(0.72, 0.9, 0.85)),
    "on-accent": ("#ffffff", Shade(0.012, 0.012, 0.7)),
    "accent-wash": (Shade(0.84, 0.84, 0.45), Shade(0.028, 0.028, 0.4)),
    # The standard dark scheme is tinged with green, which would fight another colour.
    "page": ("#f6f3ec", Shade(0.007, 0.007, 0.15)),
    "surface": ("#fffefb", Shade(0.014, 0.014, 0.15)),
    "sunken": ("#ece8de", Shade(0.023, 0.023, 0.14)),
    "line": ("#dcd6c8", Shade(0.044, 0.044, 0.13)),
    "line-strong": ("#85806f", Shade(0.22, 0.22, 0.08)),
    "muted": ("#5c5d5a", Shade(0.43, 0.43, 0.09)),
}


def channels(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def luminance(colour: str) -> float:
    red, green, blue = (
        one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4
        for one in (channel / 255 for channel in channels(colour))
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _shaded(colour: str, shade: Shade) -> str:
    hue, lightness, saturation = colorsys.rgb_to_hls(*(one / 255 for one in channels(colour)))

    def at(level: float) -> str:
        parts = colorsys.hls_to_rgb(hue, level, min(saturation, shade.most_saturation))
        return "#" + bytes(round(255 * one) for one in parts).hex()

    own = luminance(at(lightness))
    if shade.least <= own <= shade.most:
        return at(lightness)
    wanted, low, high = max(shade.least, min(own, shade.most)), 0.0, 1.0
    for _ in range(_STEPS):
        middle = (low + high) / 2
        low, high = (middle, high) if luminance(at(middle)) < wanted else (low, middle)
    return at(low)


@lru_cache(maxsize=8)
def shades(colour: str) -> dict[str, tuple[str, str]]:
    """Each variable's value in the light scheme, and in the dark."""

    def value(rule: str | Shade) -> str:
        return rule if isinstance(rule, str) else _shaded(colour, rule)

    return {
        name: (value(rule),) * 2 if isinstance(rule, Shade) else (value(rule[0]), value(rule[1]))
        for name, rule in _SHADES.items()
    }


def stylesheet(colour: str) -> str:
    """Admin has an `--accent` of its own, so it reads the site's as `--venue-accent`."""
    found = shades(colour) | {"venue": (colour, colour), "venue-accent": shades(colour)["accent"]}
    lines = (
        f"  --{name}: {light if light == dark else f'var(--light, {light}) var(--dark, {dark})'};\n"
        for name, (light, dark) in found.items()
    )
    return f":root {{\n{''.join(lines)}}}\n"
