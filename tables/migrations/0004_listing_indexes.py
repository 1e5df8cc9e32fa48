from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0003_node_slow_at"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("listed", True), ("status", "finished")),
                fields=["status", "id", "listed"],
                name="table_listing",
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("practice_owner__isnull", False)),
                fields=["status", "finished_at"],
                name="practice_to_clear",
            ),
        ),
    ]
