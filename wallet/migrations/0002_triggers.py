"""The ledger's guards, written out so that a change to `GUARDS` cannot change this migration."""

from django.db import migrations

INSTALL = {
    "sqlite": [
        "CREATE TRIGGER wallet_account_guard_update BEFORE UPDATE ON wallet_account WHEN TRUE BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END",
        "CREATE TRIGGER wallet_account_guard_delete BEFORE DELETE ON wallet_account WHEN TRUE BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END",
        "CREATE TRIGGER wallet_line_guard_update BEFORE UPDATE ON wallet_line WHEN TRUE BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END",
        "CREATE TRIGGER wallet_line_guard_delete BEFORE DELETE ON wallet_line WHEN TRUE BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END",
        "CREATE TRIGGER wallet_transaction_guard_update BEFORE UPDATE ON wallet_transaction WHEN TRUE BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END",
        "CREATE TRIGGER wallet_transaction_guard_delete BEFORE DELETE ON wallet_transaction WHEN TRUE BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END",
        "CREATE TRIGGER wallet_line_guard_insert BEFORE INSERT ON wallet_line WHEN EXISTS (SELECT 1 FROM wallet_transaction WHERE \"key\" = NEW.transaction_id) BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END",
        "CREATE TRIGGER wallet_transaction_guard_insert BEFORE INSERT ON wallet_transaction WHEN COALESCE((SELECT SUM(amount) FROM wallet_line WHERE transaction_id = NEW.\"key\"), 1) <> 0 BEGIN SELECT RAISE(ABORT, 'A transaction needs lines that add up to zero'); END",
    ],
    "postgresql": [
        "CREATE FUNCTION wallet_account_guard_update() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF TRUE THEN RAISE integrity_constraint_violation USING MESSAGE = 'The ledger is append-only'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER wallet_account_guard_update BEFORE UPDATE ON wallet_account FOR EACH ROW EXECUTE FUNCTION wallet_account_guard_update()",
        "CREATE FUNCTION wallet_account_guard_delete() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF TRUE THEN RAISE integrity_constraint_violation USING MESSAGE = 'The ledger is append-only'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER wallet_account_guard_delete BEFORE DELETE ON wallet_account FOR EACH ROW EXECUTE FUNCTION wallet_account_guard_delete()",
        "CREATE FUNCTION wallet_account_guard_truncate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF TRUE THEN RAISE integrity_constraint_violation USING MESSAGE = 'The ledger is append-only'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER wallet_account_guard_truncate BEFORE TRUNCATE ON wallet_account FOR EACH STATEMENT EXECUTE FUNCTION wallet_account_guard_truncate()",
        "CREATE FUNCTION wallet_line_guard_update() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF TRUE THEN RAISE integrity_constraint_violation USING MESSAGE = 'The ledger is append-only'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER wallet_line_guard_update BEFORE UPDATE ON wallet_line FOR EACH ROW EXECUTE FUNCTION wallet_line_guard_update()",
        "CREATE FUNCTION wallet_line_guard_delete() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF TRUE THEN RAISE integrity_constraint_violation USING MESSAGE = 'The ledger is append-only'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER wallet_line_guard_delete BEFORE DELETE ON wallet_line FOR EACH ROW EXECUTE FUNCTION wallet_line_guard_delete()",
        "CREATE FUNCTION wallet_line_guard_truncate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF TRUE THEN RAISE integrity_constraint_violation USING MESSAGE = 'The ledger is append-only'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER wallet_line_guard_truncate BEFORE TRUNCATE ON wallet_line FOR EACH STATEMENT EXECUTE FUNCTION wallet_line_guard_truncate()",
        "CREATE FUNCTION wallet_transaction_guard_update() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF TRUE THEN RAISE integrity_constraint_violation USING MESSAGE = 'The ledger is append-only'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER wallet_transaction_guard_update BEFORE UPDATE ON wallet_transaction FOR EACH ROW EXECUTE FUNCTION wallet_transaction_guard_update()",
        "CREATE FUNCTION wallet_transaction_guard_delete() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF TRUE THEN RAISE integrity_constraint_violation USING MESSAGE = 'The ledger is append-only'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER wallet_transaction_guard_delete BEFORE DELETE ON wallet_transaction FOR EACH ROW EXECUTE FUNCTION wallet_transaction_guard_delete()",
        "CREATE FUNCTION wallet_transaction_guard_truncate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF TRUE THEN RAISE integrity_constraint_violation USING MESSAGE = 'The ledger is append-only'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER wallet_transaction_guard_truncate BEFORE TRUNCATE ON wallet_transaction FOR EACH STATEMENT EXECUTE FUNCTION wallet_transaction_guard_truncate()",
        "CREATE FUNCTION wallet_line_guard_insert() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF EXISTS (SELECT 1 FROM wallet_transaction WHERE \"key\" = NEW.transaction_id) THEN RAISE integrity_constraint_violation USING MESSAGE = 'The ledger is append-only'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER wallet_line_guard_insert BEFORE INSERT ON wallet_line FOR EACH ROW EXECUTE FUNCTION wallet_line_guard_insert()",
        "CREATE FUNCTION wallet_transaction_guard_insert() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF COALESCE((SELECT SUM(amount) FROM wallet_line WHERE transaction_id = NEW.\"key\"), 1) <> 0 THEN RAISE integrity_constraint_violation USING MESSAGE = 'A transaction needs lines that add up to zero'; END IF; RETURN NEW; END $$",
        "CREATE TRIGGER wallet_transaction_guard_insert BEFORE INSERT ON wallet_transaction FOR EACH ROW EXECUTE FUNCTION wallet_transaction_guard_insert()",
    ],
}

REMOVE = {
    "sqlite": [
        "DROP TRIGGER IF EXISTS wallet_account_guard_update",
        "DROP TRIGGER IF EXISTS wallet_account_guard_delete",
        "DROP TRIGGER IF EXISTS wallet_line_guard_update",
        "DROP TRIGGER IF EXISTS wallet_line_guard_delete",
        "DROP TRIGGER IF EXISTS wallet_transaction_guard_update",
        "DROP TRIGGER IF EXISTS wallet_transaction_guard_delete",
        "DROP TRIGGER IF EXISTS wallet_line_guard_insert",
        "DROP TRIGGER IF EXISTS wallet_transaction_guard_insert",
    ],
    "postgresql": [
        "DROP FUNCTION IF EXISTS wallet_account_guard_update CASCADE",
        "DROP FUNCTION IF EXISTS wallet_account_guard_delete CASCADE",
        "DROP FUNCTION IF EXISTS wallet_account_guard_truncate CASCADE",
        "DROP FUNCTION IF EXISTS wallet_line_guard_update CASCADE",
        "DROP FUNCTION IF EXISTS wallet_line_guard_delete CASCADE",
        "DROP FUNCTION IF EXISTS wallet_line_guard_truncate CASCADE",
        "DROP FUNCTION IF EXISTS wallet_transaction_guard_update CASCADE",
        "DROP FUNCTION IF EXISTS wallet_transaction_guard_delete CASCADE",
        "DROP FUNCTION IF EXISTS wallet_transaction_guard_truncate CASCADE",
        "DROP FUNCTION IF EXISTS wallet_line_guard_insert CASCADE",
        "DROP FUNCTION IF EXISTS wallet_transaction_guard_insert CASCADE",
    ],
}


def running(statements):
    def run(apps, editor):
        with editor.connection.cursor() as cursor:
            for statement in statements[editor.connection.vendor]:
                cursor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("wallet", "0001_initial")]

    operations = [migrations.RunPython(running(INSTALL), running(REMOVE))]
