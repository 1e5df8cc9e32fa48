from django.apps import AppConfig
from django.db.models.signals import post_migrate


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from tournaments import receivers
        from tournaments.outbox import notices  # noqa: F401  # It registers its chore.
        from tournaments.running import event_tables  # noqa: F401  # It registers its chores.
        from tournaments.staff.roles import create_groups

        receivers.connect()
        post_migrate.connect(create_groups, sender=self)
