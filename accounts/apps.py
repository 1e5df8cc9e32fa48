from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_save, pre_save


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = "People"

    def ready(self) -> None:
        from allauth.account.signals import password_changed, password_reset, user_logged_in

        from accounts import hooks, standing, tokens
        from accounts.profiles import claim_walk_in

        def claim(user: Any, **signal: object) -> None:
            claim_walk_in(user)

        pre_save.connect(standing.before_saving, sender=self.get_model("User"))
        post_save.connect(standing.after_saving, sender=self.get_model("User"))
        user_logged_in.connect(claim, weak=False)
        for signal in (password_changed, password_reset, hooks.closed):
            signal.connect(tokens.revoke)
