"""A released migration does what it did, whatever becomes of the code around it."""

import ast

import pytest
from django.conf import settings

from tests.stored import surface
from tests.stored.databases import FIRST_RELEASE
from tests.stored.losses import losses
from tests.stored.test_interfaces import each_release, recorded

# Rewritten once, to stop them importing the guards. Their SQL is held in place of their text.
REWRITTEN = {f"{path.replace('.', '/')}.py" for path in surface.TRIGGER_MIGRATIONS}


@each_release
def test_no_released_migration_is_edited(release):
    hashes = recorded("migration_files", release)
    if release == FIRST_RELEASE:
        hashes = {path: digest for path, digest in hashes.items() if path not in REWRITTEN}
    assert list(losses(hashes, surface.migration_files())) == []


def test_the_trigger_migrations_run_the_sql_that_was_released():
    assert surface.trigger_sql() == recorded("trigger_sql")


def live_values(source):
    """What a migration takes from the site's code, other than a field or a field's default.

    `makemigrations` writes those two. The tests of the databases hold the columns that they give.
    """
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    allowed = [call.func for call in calls if ast.unparse(call.func).endswith("Field")]
    allowed += [one.value for call in calls for one in call.keywords if one.arg == "default"]
    within_allowed = {part for node in allowed for part in ast.walk(node)}
    ours = set()
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            if node.level or node.module.partition(".")[0] in surface.PACKAGES:
                ours |= {alias.asname or alias.name for alias in node.names}
        elif isinstance(node, ast.Import):
            for alias in node.names:
                if (package := alias.name.partition(".")[0]) in surface.PACKAGES:
                    ours.add(alias.asname or package)
    used = (node for node in nodes if isinstance(node, ast.Name) and node not in within_allowed)
    return ours & {node.id for node in used}


@pytest.mark.parametrize("path", sorted(surface.migration_files()))
def test_no_migration_reads_a_value_that_could_change(path):
    assert live_values((settings.BASE_DIR / path).read_text()) == set()


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("from wallet.triggers import GUARDS\ninstall(GUARDS)", {"GUARDS"}),
        ("import core.values\nCharField(max_length=core.values.MAX_VALUE_LENGTH)", {"core"}),
        ("from ..models import Entry\nEntry.objects.all()", {"Entry"}),
        (
            "import core.clock, wallet.fields\nwallet.fields.MoneyField(default=core.clock.now)",
            set(),
        ),
    ],
)
def test_a_live_value_is_noticed(source, found):
    assert live_values(source) == found
