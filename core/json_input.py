"""JSON can spell what no database stores and no encoding writes. It is refused as it comes in."""

import math
import re
from typing import Any

MAX_DEPTH = 32
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


def fault_in(value: Any) -> str:
    """What is wrong with parsed JSON, and where, or nothing."""
    fault, place = _search(value, MAX_DEPTH) or ("", "")
    return f"{fault}, at {place.lstrip('.')[:100]}" if place else fault


def _search(value: Any, levels: int) -> tuple[str, str] | None:
    if levels < 0:
        return f"is nested too deeply (over {MAX_DEPTH} levels)", ""
    if isinstance(value, str):
        if found := _NOT_TEXT.search(value):
            return f"holds \\u{ord(found[0]):04x}, which is not a character of text", ""
    elif isinstance(value, list):
        for index, item in enumerate(value):
            if below := _search(item, levels - 1):
                return below[0], f"[{index}]{below[1]}"
    elif isinstance(value, dict):
        for key, item in value.items():
            if below := _search(key, levels) or _search(item, levels - 1):
                return below[0], f".{ascii(key)[1:-1]}{below[1]}"
    elif isinstance(value, float) and not math.isfinite(value):
        return "holds a number that is not finite", ""
    return None
