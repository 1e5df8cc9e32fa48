"""Nothing that the oldest supported browsers lack comes back (docs/playing.md)."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TOO_NEW = {
    "static/css/*.css": {
        r"light-dark\(": "var(--light, A) var(--dark, B)",
        r"color-mix\(|\(from ": "a plain colour",
        r"&": "a selector written out, with no nesting",
        r'content: [^;{]*/ "[^"]*";': "content: SIGN var(--unspoken,)",
        r"\((width|height) *[<>]": "min- and max- conditions",
        r"@(scope|starting-style|property)|\d(r?lh)\b|:user-(in)?valid": "older CSS",
    },
    "static/js/**/*.js": {
        r"\.checkVisibility\(": "isShown",
        r"\(\?<[=!]": "a pattern that does not look behind",
        r"\.(groupBy|withResolvers|fromAsync|canParse|showPopover)\(": "older JavaScript",
        r"\.(union|intersection|difference|isSubsetOf)\(": "an array's filter",
        r"\.(keys|values|entries)\(\)\s*\.": "[...iterator]",
    },
    "templates/**/*.html": {
        r"\((width|height) *[<>]": "min- and max- conditions",
        r"<search\b|\bpopover|importmap": "older HTML",
    },
}


@pytest.mark.parametrize("files", TOO_NEW)
def test_no_page_needs_more_than_safari_16(files):
    sources = {
        path.relative_to(ROOT): re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
        for path in ROOT.glob(files)
    }
    assert sources
    assert [
        f"{name} has {found[0]!r}: use {instead}"
        for name, text in sources.items()
        for pattern, instead in TOO_NEW[files].items()
        if (found := re.search(pattern, text))
    ] == []
