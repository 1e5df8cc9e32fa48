"""An address for a room to read off a screen or a poster: in letters, and as a QR code."""

from functools import lru_cache
from typing import NamedTuple

import qrcode


class Signpost(NamedTuple):
    url: str
    text: str
    modules: int  # along each side of the code, with its margin
    outline: str  # of the dark ones, as an SVG path


@lru_cache(maxsize=64)
def to(url: str) -> Signpost:
    """The least error correction gives the largest modules, which matters most from afar."""
    code = qrcode.QRCode(error_correction=qrcode.ERROR_CORRECT_L)
    code.add_data(url)
    rows = code.get_matrix()
    outline = "".join(
        f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, dark in enumerate(row) if dark
    )
    return Signpost(url, url.partition("://")[2].removesuffix("/"), len(rows), outline)
