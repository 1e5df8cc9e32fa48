from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0005_goals_and_extra_power_chips"),
    ]

    operations = [
        migrations.AddField(
            model_name="table",
            name="is_sold",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Its round is sold during play, so its event may offer a re-entry.",
            ),
        ),
    ]
