from django.apps import AppConfig
from django.db.models.signals import post_save, pre_save


class DepositsConfig(AppConfig):
    name = "wallet.online"
    label = "deposits"
    verbose_name = "Payments"

    def ready(self) -> None:
        from accounts import hooks
        from wallet.online import deposits, providers
        from wallet.online.models import Deposit

        providers.check_providers()
        pre_save.connect(deposits.keep_settled_status, Deposit)
        post_save.connect(deposits.settle, Deposit)
        hooks.data_sections["online_deposits"] = deposits.personal_data
        hooks.closed.connect(deposits.forget)
