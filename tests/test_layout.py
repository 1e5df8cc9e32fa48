"""What has one home stays there. import-linter holds the imports; this holds the rest."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def files_with(pattern, *folders):
    return {
        path.relative_to(ROOT).as_posix()
        for folder in folders
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".html", ".txt")
        and "migrations" not in path.parts
        and re.search(pattern, path.read_text())
    }


@pytest.mark.parametrize(
    ("pattern", "home"),
    [
        (r"event\.status(, [\w.]+)* = |Event\..*update\(.*status=", "running/status.py"),
        (r"Act(\.objects\.(bulk_)?create)?\((?!models)|acts\.create", "staff/log.py"),
    ],
)
def test_the_status_and_the_audit_log_are_each_written_in_one_place(pattern, home):
    assert files_with(pattern, "tournaments") == {f"tournaments/{home}"}


def test_only_the_seam_turns_in_person_into_behaviour():
    assert files_with(r"(?<!from bracket)[._]in_person\b", "bracket") == {
        "bracket/rounds/dealing.py",
        "bracket/rounds/proofs.py",  # copies it into the proof
    }
    assert files_with(r"event\.in_person|in_person=", "tournaments", "templates") == {
        "tournaments/running/lifecycle.py",  # copies it to the bracket
        "tournaments/demo.py",
        # These tell visitors where an event is played.
        "tournaments/views/lobby.py",
        "templates/tournaments/_event_rows.html",
        "templates/tournaments/event.html",
    }


def test_no_docstring_is_only_a_rules_number():
    apps = (
        "accounts",
        "analysis",
        "blackjack",
        "bracket",
        "core",
        "tables",
        "tournaments",
        "wallet",
    )
    assert not files_with(r'"""([A-Z]\d+[ ,.]*(to |and )?)+"""', *apps)
