from django.apps import AppConfig


class StudyConfig(AppConfig):
    name = "study"

    def ready(self) -> None:
        from accounts import hooks
        from study import receivers
        from study.reviews import keeping

        hooks.data_sections["reviews"] = keeping.personal_data
        hooks.closed.connect(keeping.forget)
        receivers.connect()
