from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bracket", "0006_reason_for_disqualifying"),
        ("tournaments", "0008_refunds_are_a_chore"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                fields=[
                    "status",
                    "ended_at",
                    "id",
                    "private",
                    "format",
                    "sit_and_go",
                    "in_person",
                    "buy_in",
                    "fee",
                ],
                name="event_listing",
            ),
        ),
    ]
