from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0011_one_attempt_an_entry"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="entry",
            name="payment",
        ),
        migrations.RemoveField(
            model_name="event",
            name="locked_shares",
        ),
    ]
