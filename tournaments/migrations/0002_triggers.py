"""The audit log's guards, written out so that a change to `GUARDS` cannot change this migration."""

from django.db import migrations

INSTALL = {
    "sqlite": [
        "CREATE TRIGGER tournaments_act_guard_update BEFORE UPDATE ON tournaments_act WHEN TRUE BEGIN SELECT RAISE(ABORT, 'The audit log cannot be changed'); END",
        "CREATE TRIGGER tournaments_act_guard_delete BEFORE DELETE ON tournaments_act WHEN TRUE BEGIN SELECT RAISE(ABORT, 'The audit log cannot be changed'); END",
    ],
    "postgresql": [
        "CREATE FUNCTION tournaments_act_guard_update() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF TRUE THEN RAISE integrity_constraint_violation USING MESSAGE = 'The audit log cannot be changed'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER tournaments_act_guard_update BEFORE UPDATE ON tournaments_act FOR EACH ROW EXECUTE FUNCTION tournaments_act_guard_update()",
        "CREATE FUNCTION tournaments_act_guard_delete() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF TRUE THEN RAISE integrity_constraint_violation USING MESSAGE = 'The audit log cannot be changed'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER tournaments_act_guard_delete BEFORE DELETE ON tournaments_act FOR EACH ROW EXECUTE FUNCTION tournaments_act_guard_delete()",
        "CREATE FUNCTION tournaments_act_guard_truncate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF TRUE THEN RAISE integrity_constraint_violation USING MESSAGE = 'The audit log cannot be changed'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER tournaments_act_guard_truncate BEFORE TRUNCATE ON tournaments_act FOR EACH STATEMENT EXECUTE FUNCTION tournaments_act_guard_truncate()",
    ],
}

REMOVE = {
    "sqlite": [
        "DROP TRIGGER IF EXISTS tournaments_act_guard_update",
        "DROP TRIGGER IF EXISTS tournaments_act_guard_delete",
    ],
    "postgresql": [
        "DROP FUNCTION IF EXISTS tournaments_act_guard_update CASCADE",
        "DROP FUNCTION IF EXISTS tournaments_act_guard_delete CASCADE",
        "DROP FUNCTION IF EXISTS tournaments_act_guard_truncate CASCADE",
    ],
}


def running(statements):
    def run(apps, editor):
        with editor.connection.cursor() as cursor:
            for statement in statements[editor.connection.vendor]:
                cursor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0001_initial")]

    operations = [migrations.RunPython(running(INSTALL), running(REMOVE))]
