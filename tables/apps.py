from django.apps import AppConfig


class TablesConfig(AppConfig):
    name = "tables"

    def ready(self) -> None:
        from accounts import hooks
        from tables import chat, control, practice

        hooks.data_sections["chat"] = chat.personal_data
        hooks.closed.connect(chat.forget)
        hooks.closed.connect(control.forget_reasons)
        # Events are locked before their tables, so these must follow the events' own receivers.
        for signal in (hooks.barred, hooks.closed):
            signal.connect(practice.close_all)
            signal.connect(control.bar)
