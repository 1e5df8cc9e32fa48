import json
import subprocess
import sys
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

ROOT = Path(__file__).parents[2]
SCENARIOS = sorted((ROOT / "tests/blackjack/scenarios").glob("*.json"))


def replay(*arguments):
    call_command("replay", *map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


def write(path, cards, *moves):
    hands = [{"cards": cards, "moves": list(moves)}]
    path.write_text(json.dumps({"format": "elimination", "seats": 2, "hands": hands}))
    return path


def test_prints_one_result_a_script_from_files_or_lines(tmp_path):
    scripts = [json.loads(path.read_text()) for path in SCENARIOS]
    lines = tmp_path / "all.jsonl"
    lines.write_text("\r\n\r\n".join(map(json.dumps, scripts)), encoding="utf-8-sig")
    for output in (replay(*SCENARIOS), replay(lines)):
        assert list(map(json.loads, output.splitlines())) == [one["expect"] for one in scripts]


def test_X5_as_prints_the_same_bytes_whatever_is_hidden(tmp_path):
    one = write(
        tmp_path / "one.json",
        "TS TH AD 6C 9S 8H",
        *["1 bet 25000 secret", "2 bet 500", "1 insure 5", "1 timeout", "2 decline", "1 surrender"],
    )
    other = write(
        tmp_path / "other.json",
        "TS TH AD 6C 9S 2H KS",
        *["1 bet 1000 secret", "2 bet 500", "1 insure 500", "2 decline", "1 stand"],
    )
    for viewer in ("2", "public"):
        assert replay(one, "--as", viewer) == replay(other, "--as", viewer)
    kinds = [json.loads(line)["type"] for line in replay(one, "--as", "1").splitlines()]
    assert kinds == ["update"] * 3 + ["refused"] + ["update"] * 3 + ["snapshot"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "line 1: the file is empty"),
        (b'{"format":\n oops}', "line 2, column 2: not JSON"),
        (b'{"a": "\xe9"}', "byte 7: this is not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"format": "poker"}', "format: must be one of"),
    ],
    ids=range(5),
)
def test_bad_input_names_the_file_the_place_and_the_cause(tmp_path, content, message):
    (path := tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(CommandError, match=f"bad.json: .*{message}"):
        replay(path)


def test_bad_input_is_one_line_and_exit_2(tmp_path):
    path = write(tmp_path / "short.json", "TS", "1 bet 500", "2 bet 500")
    run = subprocess.run(
        [sys.executable, "manage.py", "replay", path], cwd=ROOT, capture_output=True, text=True
    )
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert "short.json: hands[0].cards: too few cards" in run.stderr
