from babel.numbers import is_currency
from django.apps import AppConfig
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import connection
from django.db.models.signals import pre_migrate

from wallet.money import PLAY


class WalletConfig(AppConfig):
    name = "wallet"
    verbose_name = "Money"

    def ready(self) -> None:
        from allauth.account.signals import user_logged_in, user_signed_up

        from accounts import hooks
        from wallet import personal, spending

        code = settings.CUTCARD_CURRENCY
        if code not in ("", PLAY) and not is_currency(code):
            raise ImproperlyConfigured(
                f"CUTCARD_CURRENCY is {code!r}. Use PLAY or a code such as EUR or USD."
            )
        hooks.data_sections["wallet"] = personal.wallet_data
        hooks.closing_checks.append(personal.check_nothing_owed)
        hooks.safeguards.append(spending.current_limit)
        hooks.address_taken_over.connect(spending.inherit_limit)
        hooks.closed.connect(personal.forget)
        user_signed_up.connect(personal.welcome)
        user_logged_in.connect(personal.welcome)  # Staff and walk-ins never sign up.
        pre_migrate.connect(refuse_other_currency, sender=self)


def refuse_other_currency(**signal: object) -> None:
    """The site migrates as it starts, so a changed currency stops it before any page is served."""
    from wallet.currency import check_currency

    if "wallet_transaction" in connection.introspection.table_names():
        try:
            check_currency()
        except ImproperlyConfigured as error:
            raise CommandError(error) from None
