"""JSON can spell what no database stores and no encoding writes. It is refused as it comes in."""

import math
import re
from typing import Any

MAX_DEPTH = 32
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


def fault_in(value: Any) -> str:
    """What is wrong with parsed JSON, or nothing."""
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        below: list[Any] = []
        for item in level:
            if isinstance(item, str):
                if found := _NOT_TEXT.search(item):
                    return f"holds \\u{ord(found[0]):04x}, which is not a character of text"
            elif isinstance(item, list):
                below += item
            elif isinstance(item, dict):
                below += [*item, *item.values()]
            elif isinstance(item, float) and not math.isfinite(item):
                return "holds a number that is not finite"
        if not (level := below):
            return ""
    return f"is nested too deeply (over {MAX_DEPTH} levels)"
