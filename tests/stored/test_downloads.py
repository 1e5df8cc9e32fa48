"""Proofs and scripts that players downloaded from each release."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import blackjack
from blackjack.proofs.fields import ProofError
from blackjack.proofs.verifying import verify
from blackjack.rules import Rules
from tests.stored.databases import RELEASES
from tests.stored.visiting import printed_by

PROOFS, SCRIPTS = (
    [path for release in RELEASES for path in sorted(release.glob(f"{kind}/*.json"))]
    for kind in ("proofs", "scripts")
)
TABLE_PROOFS = [path for path in PROOFS if path.name.startswith("table")]


def named(path):
    return f"{path.parents[1].name}-{path.stem}"


def test_every_kind_of_proof_is_kept():
    assert {json.loads(path.read_text())["kind"] for path in PROOFS} == {"table", "seating", "draw"}
    assert len(SCRIPTS) == len(TABLE_PROOFS)


@pytest.mark.parametrize("path", PROOFS, ids=named)
def test_a_proof_is_verified_in_the_same_words(path):
    assert printed_by("verify", str(path)) == path.with_suffix(".out").read_text()


@pytest.mark.parametrize("path", SCRIPTS, ids=named)
def test_a_script_replays_to_the_same_result(path):
    assert printed_by("replay", str(path)) == path.with_suffix(".out").read_text()


def test_a_proof_may_not_leave_out_a_setting_that_every_release_wrote():
    proof = json.loads(TABLE_PROOFS[0].read_text())
    del proof["script"]["rules"]["decks"]
    with pytest.raises(ProofError, match="decks"):
        verify(proof)


WITH_A_NEW_SETTING = """
import json, sys
from blackjack.formats import default_rules
from blackjack.proofs.verifying import verify
from blackjack.rules import rules_from
from blackjack.scripts.reading import read_script

proof = json.load(sys.stdin)
script = proof["script"]
print(json.dumps({
    "in a new table": default_rules(script["format"]).jokers,
    "in a stored table": rules_from(script["rules"]).jokers,
    "in a downloaded script": read_script(script).rules.jokers,
    "holds": all(finding.holds for finding in verify(proof)),
}))
"""


@pytest.fixture(scope="module")
def later_release(tmp_path_factory):
    """A copy of `blackjack` with one more setting, which every format turns on."""
    folder = tmp_path_factory.mktemp("later")
    copy = shutil.copytree(Path(blackjack.__file__).parent, folder / "blackjack")
    lines = (copy / "rules.py").read_text().splitlines()
    [last] = (n for n, line in enumerate(lines) if line.startswith(f"    {Rules._fields[-1]}: "))
    lines.insert(last + 1, "    jokers: bool = False")
    (copy / "rules.py").write_text("\n".join(lines))
    formats = (copy / "formats.py").read_text()
    (copy / "formats.py").write_text(formats.replace("= Rules(", "= Rules(jokers=True, "))
    return folder


@pytest.mark.parametrize("path", TABLE_PROOFS, ids=named)
def test_a_setting_that_is_added_later_is_off_for_what_was_stored(later_release, path):
    command = [sys.executable, "-E", "-S", "-c", WITH_A_NEW_SETTING]
    printed = subprocess.check_output(command, input=path.read_bytes(), cwd=later_release)
    assert json.loads(printed) == {
        "in a new table": True,
        "in a stored table": False,
        "in a downloaded script": False,
        "holds": True,
    }
