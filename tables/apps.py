from django.apps import AppConfig


class TablesConfig(AppConfig):
    name = "tables"

    def ready(self) -> None:
        from accounts import hooks
        from tables import chat, practice

        hooks.data_sections["chat"] = chat.personal_data
        hooks.closed.connect(chat.forget)
        hooks.closed.connect(practice.close_all)
        hooks.barred.connect(practice.close_all)
