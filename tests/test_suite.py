"""The rules that the tests themselves keep."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).parent

LEAVES_SOMETHING_OUT = {
    "test_skips.py": "def test_it(): pytest.skip()",
    "test_marked.py": "@pytest.mark.skip\ndef test_it(): pass",
    "test_expected_to_fail.py": "@pytest.mark.xfail\ndef test_it(): assert False",
    "test_whole_file.py": "pytest.importorskip('no_such_module')",
}


def run_pytest(folder, files, **variables):
    for name, source in files.items():
        (folder / name).write_text(f"import pytest\n{source}\n")
    (folder / "pytest.ini").write_text("[pytest]\nmarkers = postgresql\n  django_db\n  sqlite")
    command = [sys.executable, "-m", "pytest", "-q", "--continue-on-collection-errors"]
    command += ["-p", "tests.support.selection", folder]
    own = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "DJANGO_SETTINGS_MODULE": "tests.settings"}
    run = subprocess.run(
        command, env=os.environ | own | variables, cwd=TESTS.parent, capture_output=True, text=True
    )
    return run.returncode, run.stdout.splitlines()[-1].partition(" in ")[0]


@pytest.mark.parametrize(
    ("ci", "result"), [("", (0, "3 skipped, 1 xfailed")), ("true", (1, "2 failed, 2 errors"))]
)
def test_nothing_may_be_skipped_in_ci(tmp_path, ci, result):
    assert run_pytest(tmp_path, LEAVES_SOMETHING_OUT, CI=ci) == result


@pytest.mark.parametrize(
    ("url", "summary"),
    [("", "3 passed, 1 deselected"), ("postgres://127.0.0.1/unused", "2 passed, 2 deselected")],
)
def test_each_database_gets_the_tests_that_are_for_it(tmp_path, url, summary):
    marks = ["django_db", "postgresql", "sqlite"]
    source = "".join(f"@pytest.mark.{mark}\ndef test_{n}(): pass\n" for n, mark in enumerate(marks))
    files = {"test_four.py": f"{source}def test_plain(): pass"}
    assert run_pytest(tmp_path, files, CI="true", CUTCARD_TEST_DATABASE_URL=url) == (0, summary)


def sleeps(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Call):
            name = ast.unparse(node.func).rpartition(".")[2]
            if name in ("sleep", "wait_for_timeout") and ast.unparse(node) != "asyncio.sleep(0)":
                return True
    return False


def test_only_wait_for_sleeps():
    assert list(filter(sleeps, TESTS.rglob("*.py"))) == [TESTS / "support/waiting.py"]
