import ast
import sys
from pathlib import Path

import blackjack


def test_the_engine_imports_only_the_standard_library():
    imported = set()
    for path in Path(blackjack.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.split(".")[0])
    assert imported - sys.stdlib_module_names == {"blackjack"}
