from django.db import migrations

LISTS = [("arrivals", "round"), ("holders", "draw"), ("winners", "draw")]


def count_tables(apps, editor):
    rounds = apps.get_model("bracket", "Round").objects
    for pk, tables in list(rounds.values_list("pk", "tables")):
        rounds.filter(pk=pk).update(players=sum(tables), table_count=len(tables))


def list_tables(apps, editor):
    rounds = apps.get_model("bracket", "Round").objects
    for pk, players, count in list(rounds.values_list("pk", "players", "table_count")):
        size, larger = divmod(players, count)
        rounds.filter(pk=pk).update(tables=[size + 1] * larger + [size] * (count - larger))


class Migration(migrations.Migration):
    dependencies = [("bracket", "0007_tables_for_long_lists")]

    operations = [
        migrations.RunPython(count_tables, list_tables),
        *(
            migrations.RunSQL(
                f'INSERT INTO bracket_{name} ({owner}_id, "rows")'
                f" SELECT id, old_{name} FROM bracket_{owner} WHERE old_{name} IS NOT NULL",
                [
                    f'UPDATE bracket_{owner} SET old_{name} = (SELECT "rows" FROM bracket_{name}'
                    f" WHERE {owner}_id = bracket_{owner}.id)",
                    f"DELETE FROM bracket_{name}",
                ],
            )
            for name, owner in LISTS
        ),
    ]
