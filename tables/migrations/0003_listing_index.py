from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0002_pauses_and_removals"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("status", "finished")),
                fields=["status", "id", "listed"],
                name="table_listing",
            ),
        ),
    ]
