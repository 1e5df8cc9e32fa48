"""Fields that store minor units and show amounts as people write them."""

from typing import Any, TypeVar

from django import forms
from django.core.exceptions import ValidationError
from django.db import models

from wallet.money import MAX_AMOUNT, as_decimal, format_money, parse_money

_Set = TypeVar("_Set", contravariant=True)
_Get = TypeVar("_Get", covariant=True)


class MoneyFormField(forms.Field):
    """Cleans to minor units. `initial`, `min_value` and `max_value` are minor units too."""

    def __init__(self, *, min_value: int = 0, max_value: int = MAX_AMOUNT, **options: Any) -> None:
        self.min_value, self.max_value = min_value, max_value
        # Admin offers a number input, in which a browser would refuse "10,50" or "$10".
        options["widget"] = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})
        super().__init__(**options)

    def prepare_value(self, value: Any) -> Any:
        return str(as_decimal(value)) if isinstance(value, int) else value

    def to_python(self, value: Any) -> int | None:
        if self.disabled and isinstance(value, int):  # The initial value, not typed text.
            return value
        text = "" if value is None else str(value).strip()
        return parse_money(text) if text else None

    def validate(self, value: int | None) -> None:
        super().validate(value)
        if value is not None and value < self.min_value:
            raise ValidationError(f"Enter at least {format_money(self.min_value)}.")
        if value is not None and value > self.max_value:
            raise ValidationError(f"Enter at most {format_money(self.max_value)}.")


class MoneyField(models.PositiveBigIntegerField[_Set, _Get]):
    description = "An amount of money, in minor units"

    def formfield(self, **options: Any) -> Any:
        return models.Field.formfield(self, **{"form_class": MoneyFormField, **options})
